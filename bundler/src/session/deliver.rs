//! `bundle`: writing submissions, or holding them against their sources.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::bundles::{Purpose, unknown_host};
use super::event::Destination;
use super::guard::Guard;
use super::{Event, Scope, Session, Status};
use crate::bundle::Bundle;
use crate::contest::handover::clipboard;
use crate::contest::submission::{self, State};
use crate::problem::Problem;
use crate::support::files::shown;

/// What becomes of each bundle. Without a path, a file is the problem's usual submission.
pub enum Delivery<'a> {
    Write(Option<PathBuf>),
    /// With the command line that would renew a stale file.
    Check(Option<PathBuf>, &'a dyn Fn(&Problem) -> String),
    Print,
    Copy,
}

pub fn bundle(session: &mut Session<'_>, delivery: &Delivery<'_>) -> Result<Status> {
    let only_one_for = match delivery {
        Delivery::Write(path) | Delivery::Check(path, _) => path.as_ref().map(|_| "-o"),
        Delivery::Print => Some("--stdout"),
        Delivery::Copy => Some("--copy"),
    };
    let (problems, mut status) = session.problems(only_one_for)?;
    let bundles = session.bundles(&problems, Purpose::Text);
    for (problem, bundle) in problems.iter().zip(bundles) {
        let delivered = bundle.and_then(|bundle| deliver(session, delivery, problem, &bundle));
        // A verdict stands even if nobody reads the diff to its end.
        status = status.max(match delivered {
            Ok(Status::No) => Status::No,
            delivered => session.settle(delivered)?,
        });
    }
    Ok(status)
}

fn deliver(
    session: &mut Session<'_>,
    delivery: &Delivery<'_>,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<Status> {
    if !session.fits(problem, bundle) {
        return Ok(Status::No);
    }
    let is_singled_out = session.options.scope == Scope::Last || !session.options.names.is_empty();
    if is_singled_out && !matches!(delivery, Delivery::Check(..)) {
        unknown_host(problem).inspect(|text| session.note(text));
    }
    let catalog = session.catalog;
    let file = |path: &Option<PathBuf>| {
        (path.clone()).map_or_else(|| catalog.submission(&problem.binary), Ok)
    };
    let to = match delivery {
        Delivery::Print => Destination::Observer,
        Delivery::Copy => {
            clipboard::copy(&bundle.source)
                .context("cannot copy the bundle, so use `--stdout` or `-o`")?;
            Destination::Clipboard
        }
        Delivery::Write(path) => Destination::File(&file(path)?),
        Delivery::Check(path, remedy) => {
            let path = &file(path)?;
            let state = match &submission::state(path, bundle)? {
                State::Fresh => {
                    session.tell(Event::FreshSubmission(path));
                    return Ok(Status::Yes);
                }
                State::Missing => "missing",
                State::Stale { old, new } => {
                    session.tell(Event::StaleSubmission { path, old, new });
                    "stale"
                }
            };
            let fault = anyhow!("{} is {state}; run `{}`", shown(path), remedy(problem));
            session.tell(Event::Error(&fault));
            return Ok(Status::No);
        }
    };
    if let Destination::File(path) = to {
        if matches!(delivery, Delivery::Write(Some(_))) {
            Guard::new(catalog, &[]).ensure_replaceable("-o", path)?;
        }
        write_submission(session, path, bundle)?;
    }
    session.tell(Event::Bundled {
        problem,
        bundle,
        to,
    });
    Ok(Status::Yes)
}

pub(super) fn write_submission(
    session: &mut Session<'_>,
    path: &Path,
    bundle: &Bundle,
) -> Result<()> {
    if let Some(copy) = submission::write(path, bundle, &session.workspace().results.cache)? {
        session.warn(format!(
            "{} may have been edited by hand, so it is kept as {}; edits belong in the solution's source",
            shown(path),
            shown(&copy)
        ));
    }
    Ok(())
}

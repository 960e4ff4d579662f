//! Bundling problems as their settings say.

use std::collections::HashSet;

use anyhow::Result;

use super::{Event, Session};
use crate::bundle::{self, Bundle, Options, Progress, Request};
use crate::contest::starter;
use crate::problem::{Address, Licenses, Problem, one_line};

/// What bundles are made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Text,
    /// Their executables are wanted next, and so are made on the way.
    Running,
    /// Likewise, but a [rehearsal](super::rehearsal) comes first.
    Rehearsing,
    /// As one of those two, and to be handed over.
    Submitting {
        rehearses: bool,
    },
    /// To be run while a person watches, so no library may hold its output back.
    Showing,
}

impl Purpose {
    pub(super) fn rehearses(self) -> bool {
        matches!(
            self,
            Self::Rehearsing | Self::Submitting { rehearses: true }
        )
    }
}

/// The request that a problem's settings amount to.
pub(super) fn request(problem: &Problem, purpose: Purpose, progress: Progress) -> Request {
    let settings = &problem.settings;
    Request {
        binary: problem.binary.clone(),
        options: Options {
            judge: problem.judge.clone(),
            edition: settings.edition,
            max_bytes: settings.max_bytes.map(|size| size.0),
            rustc: settings.rustc.clone(),
            shake: settings.no_shake != Some(true),
            squeeze: settings.squeeze,
            minify: settings.minify,
            verify: settings.no_verify != Some(true),
            will_run: purpose != Purpose::Text,
            rehearses: purpose.rehearses(),
            will_submit: matches!(purpose, Purpose::Submitting { .. }),
            comments: settings.comments.unwrap_or_default(),
            exports: settings
                .export
                .clone()
                .map(|list| list.0)
                .unwrap_or_default(),
            unbuffered: purpose == Purpose::Showing,
            full_licenses: settings.licenses == Some(Licenses::Full),
        },
        progress,
    }
}

impl Session<'_> {
    pub fn bundle(&mut self, problem: &Problem, purpose: Purpose) -> Result<Bundle> {
        self.bundles(std::slice::from_ref(problem), purpose)
            .remove(0)
    }

    /// Bundles `problems` in one go, in their order, and tells each distinct warning and note once.
    pub(super) fn bundles(
        &mut self,
        problems: &[Problem],
        purpose: Purpose,
    ) -> Vec<Result<Bundle>> {
        if starter::is_outdated(&self.workspace().root) {
            let topic = concat!("engine ", env!("CARGO_PKG_VERSION"));
            self.note_once(topic, "this workspace has an older engine; `cargo solo init` in its root renews that, and keeps your own code");
        }
        let progress = self.observer.fitting();
        let request = |problem| request(problem, purpose, progress);
        let requests: Vec<_> = problems.iter().map(request).collect();
        let bundles = bundle::bundle_all(self.workspace(), &requests);
        let mut said = HashSet::new();
        let mut is_new = |text: &&String| said.insert(text.to_string());
        for (bundle, problem) in bundles.iter().zip(problems) {
            let Ok(bundle) = bundle else {
                self.watched.add_every_source();
                continue;
            };
            bundle
                .inputs
                .iter()
                .for_each(|input| self.watched.add(input));
            let misfit = edition_misfit(problem, bundle);
            let warnings = bundle.warnings.iter().chain(&misfit);
            warnings
                .filter(&mut is_new)
                .for_each(|text| self.warn(text));
            (bundle.notes.iter().filter(&mut is_new)).for_each(|text| self.note(text));
            self.name_the_compiler(problem, bundle);
        }
        let named = |(bundle, problem): (Result<Bundle>, &Problem)| {
            let name = format!("`{}`", problem.label);
            bundle.map_err(|error| match error.to_string().starts_with(&name) {
                true => error,
                false => error.context(format!("cannot bundle {name}")),
            })
        };
        bundles.into_iter().zip(problems).map(named).collect()
    }

    /// Whether `bundle` meets its limit. If not, says so.
    pub(super) fn fits(&mut self, problem: &Problem, bundle: &Bundle) -> bool {
        let fits = !is_oversized(bundle);
        if !fits {
            self.tell(Event::Oversized(problem, bundle));
        }
        fits
    }

    /// Says which compiler stood in for the judge's. One that may accept code which the judge's
    /// does not also gets a note.
    fn name_the_compiler(&mut self, problem: &Problem, bundle: &Bundle) {
        let settings = &problem.settings;
        let Some(judge) = (problem.judge.as_ref()).filter(|_| settings.no_verify != Some(true))
        else {
            return;
        };
        let (id, rustc) = (&judge.id, bundle.compiler.release());
        self.tell(Event::Verified { rustc, judge });
        if let (Some(theirs), None) = (&judge.rustc, &settings.rustc)
            && bundle.compiler.is_newer_than(theirs)
        {
            self.note_once(&format!("rustc {theirs}"), format!(
                "{id} has rustc {theirs}, which may refuse what your {rustc} accepts. To build with that \
                 very version from now on, run\n      rustup toolchain install {theirs} --profile minimal"
            ));
        }
    }
}

pub(super) fn is_oversized(bundle: &Bundle) -> bool {
    (bundle.limit).is_some_and(|limit| bundle.source.len() as u64 > limit)
}

/// A note for a problem whose URL is on a site that no profile covers.
pub fn unknown_host(problem: &Problem) -> Option<String> {
    let url = (problem.settings.url.as_ref()).filter(|_| problem.judge.is_none())?;
    Some(format!(
        "the host `{}` picks no judge, so the source limit and the compiler are not known; \
         `cargo solo judges` lists those that the `judge` setting can name",
        one_line(&Address::new(url).host)
    ))
}

/// A warning if a setting has forced an edition on the bundle that its judge lacks.
fn edition_misfit(problem: &Problem, bundle: &Bundle) -> Option<String> {
    let (judge, edition) = (problem.judge.as_ref()?, bundle.edition);
    (!judge.editions.is_empty() && !judge.editions.contains(&edition))
        .then(|| format!("{} does not offer edition {edition}", judge.id))
}

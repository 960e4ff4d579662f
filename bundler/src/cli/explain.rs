//! `cargo solo explain`: where a bundle's bytes go, and why an item is kept.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anstyle::Style;
use anyhow::Result;

use super::flags::BundleFlags;
use super::render::bundles::{self, path_of};
use super::ui::{self, BOLD, NOTE};
use crate::bundle::{Bundle, KeptItem};
use crate::session::bundles::Purpose;
use crate::session::{Options, Session, Status};
use crate::support::{files, nearest};
use crate::workspace::CargoOptions;

const BAR_WIDTH: u64 = 24;
/// How many chains are shown when several items have the name.
const MOST_CHAINS: usize = 8;

const EXAMPLES: &str = "\
Examples:
  cargo solo explain a               bytes by crate and module
  cargo solo explain a Dsu::merge    the chain of uses from `main` to that method
  cargo solo explain a graph         the items of a module, largest first";

/// Show where a bundle's bytes go, or why an item is kept
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The binary to explain
    name: String,
    /// An item or a module, by the end of its path
    item: Option<String>,
    #[command(flatten)]
    flags: BundleFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    let options = Options {
        flags: args.flags.settings(),
        ..Options::one(Some(&args.name))
    };
    super::once(cargo, &options, |session| explain(args, session))
}

fn explain(args: &Args, session: &mut Session<'_>) -> Result<Status> {
    let problem = &session.problem("explain")?;
    let bundle = session.bundle(problem, Purpose::Text)?;
    if let Some(item) = &args.item {
        return explain_item(&bundle, item);
    }
    ui::result(format_args!(
        "{BOLD}{}{BOLD:#}: {}",
        problem.label,
        bundles::summary(problem, &bundle)
    ))?;
    show_modules(&bundle)?;
    Ok(Status::Yes)
}

/// One row for each crate and, below it, for each of its modules; the largest first.
fn show_modules(bundle: &Bundle) -> Result<()> {
    let mut crates: BTreeMap<&str, BTreeMap<String, u64>> = BTreeMap::new();
    for item in &bundle.items {
        let Some((name, modules)) = item.module.split_first() else {
            continue;
        };
        let module = if modules.is_empty() {
            "(root)".into()
        } else {
            modules.join("::")
        };
        *crates.entry(name).or_default().entry(module).or_default() += item.bytes;
    }
    let mut crates: Vec<_> = crates
        .into_iter()
        .map(|(name, modules)| (modules.values().sum::<u64>(), name, modules))
        .collect();
    crates.sort_by_key(|(bytes, ..)| Reverse(*bytes));
    let counted: u64 = crates.iter().map(|(bytes, ..)| bytes).sum();
    for (bytes, name, modules) in crates {
        row(bundle, bytes, name, BOLD)?;
        let mut modules: Vec<_> = modules.into_iter().collect();
        modules.sort_by_key(|(_, bytes)| Reverse(*bytes));
        if modules.iter().any(|(module, _)| module != "(root)") {
            for (module, bytes) in modules {
                row(bundle, bytes, &format!("  {module}"), Style::new())?;
            }
        }
    }
    match (bundle.source.len() as u64).saturating_sub(counted) {
        0 => Ok(()),
        rest => row(bundle, rest, "(comments and module frames)", Style::new()),
    }
}

fn row(bundle: &Bundle, bytes: u64, label: &str, style: Style) -> Result<()> {
    let whole = (bundle.source.len() as u64).max(bytes).max(1);
    let share = 100.0 * bytes as f64 / whole as f64;
    let bar = "█".repeat((bytes * BAR_WIDTH).div_ceil(whole) as usize);
    let (bytes, width) = (ui::grouped(bytes), BAR_WIDTH as usize);
    ui::result(format_args!(
        "{bytes:>9} {share:>5.1}%  {NOTE}{bar:width$}{NOTE:#}  {style}{label}{style:#}"
    ))
}

fn explain_item(bundle: &Bundle, query: &str) -> Result<Status> {
    let items = &bundle.items;
    let named: Vec<_> = items.iter().filter(|item| is_called(item, query)).collect();
    let inside: Vec<_> = bundles::largest_first(items)
        .filter(|item| is_inside(item, query))
        .collect();
    if named.is_empty() && inside.is_empty() {
        let meant = nearest(query, items.iter().map(|item| item.name.as_str()));
        let hint = meant.map(|meant| format!("; the nearest name in it is `{meant}`"));
        ui::result(format_args!(
            "`{query}` is not in the bundle{}",
            hint.unwrap_or_default()
        ))?;
        return Ok(Status::No);
    }
    for item in named.iter().take(MOST_CHAINS) {
        show_chain(items, item)?;
    }
    if named.len() > MOST_CHAINS {
        ui::note(format_args!(
            "{} more items have that name; give more of the path",
            named.len() - MOST_CHAINS
        ));
    }
    for item in inside {
        row(bundle, item.bytes, &path_of(item), Style::new())?;
    }
    Ok(Status::Yes)
}

fn show_chain(items: &[KeptItem], item: &KeptItem) -> Result<()> {
    let (path, bytes) = (path_of(item), ui::grouped(item.bytes));
    ui::result(format_args!(
        "{BOLD}{path}{BOLD:#} ({}, {bytes} bytes)",
        place(item)
    ))?;
    let keeper = |item: &KeptItem| items.get(item.kept_by?);
    if keeper(item).is_none() {
        return ui::result("  is always kept");
    }
    for user in std::iter::successors(keeper(item), |item| keeper(item)).take(items.len()) {
        ui::result(format_args!(
            "  is needed by {} ({})",
            path_of(user),
            place(user)
        ))?;
    }
    Ok(())
}

fn place(item: &KeptItem) -> String {
    files::shown(item.place.as_ref())
}

/// `Dsu::clone` and `Clone::clone` both count as names of `<Dsu as Clone>::clone`.
fn is_called(item: &KeptItem, query: &str) -> bool {
    let mut names = vec![item.name.clone()];
    if let Some((header, member)) = item
        .name
        .strip_prefix('<')
        .and_then(|name| name.rsplit_once('>'))
    {
        let bare = |name: &str| name.split('<').next().unwrap_or(name).to_owned();
        names.extend(header.split(" as ").map(|owner| bare(owner) + member));
    }
    let query = query.trim_end_matches(['!', '(', ')']);
    let module = item.module.join("::");
    names
        .iter()
        .any(|name| ends_in(&format!("{module}::{}", name.trim_end_matches('!')), query))
}

fn is_inside(item: &KeptItem, query: &str) -> bool {
    let query = query.replace('-', "_");
    (1..=item.module.len())
        .any(|depth| ends_in(&item.module[..depth].join("::").replace('-', "_"), &query))
}

fn ends_in(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending)
        .is_some_and(|start| start.is_empty() || start.ends_with("::"))
}

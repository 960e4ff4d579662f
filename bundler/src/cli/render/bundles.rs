//! A bundle's size and items as text.

use std::cmp::Reverse;

use crate::bundle::{self, Bundle, KeptItem};
use crate::cli::ui;
use crate::problem::Problem;
use crate::workspace::Binary;

/// How many items the report of an oversized bundle lists.
const LARGEST_LISTED: usize = 10;

pub fn show_progress(binary: &Binary, step: bundle::Step) {
    let name = &binary.name;
    match step {
        bundle::Step::Survey => ui::status("Squeezing", format!("{name}: finding what can run")),
        bundle::Step::Trial(number) => ui::status(
            "Squeezing",
            format!("{name}: proving the cuts, try {number}"),
        ),
    }
}

/// By how much `bundle` is over its limit, and its largest items.
pub fn oversized(problem: &Problem, bundle: &Bundle) -> String {
    let (bytes, limit) = (bundle.source.len() as u64, bundle.limit.unwrap_or_default());
    let mut report = format!(
        "`{}` is {} bytes, over the limit of {}",
        problem.label,
        ui::grouped(bytes),
        ui::grouped(limit)
    );
    if !bundle.fitting.is_empty() {
        report += &format!(" ({})", bundle.fitting.join(", "));
    }
    report += "\nThe largest items, in bytes:";
    for item in largest_first(&bundle.items).take(LARGEST_LISTED) {
        report += &format!("\n{:>9}  {}", ui::grouped(item.bytes), path_of(item));
    }
    report += &format!(
        "\n`cargo solo explain {} ITEM` shows what keeps one.",
        problem.label
    );
    report
}

/// The items that have any bytes of their own.
pub fn largest_first(items: &[KeptItem]) -> impl Iterator<Item = &KeptItem> {
    let mut items: Vec<_> = items.iter().filter(|item| item.bytes > 0).collect();
    items.sort_by_key(|item| Reverse(item.bytes));
    items.into_iter()
}

/// The item's name behind its crate and modules.
pub fn path_of(item: &KeptItem) -> String {
    let segments = item.module.iter().chain([&item.name]);
    segments.map(String::as_str).collect::<Vec<_>>().join("::")
}

/// The size, its share of the limit, and whatever had to be done for the judge.
pub fn summary(problem: &Problem, bundle: &Bundle) -> String {
    let bytes = bundle.source.len() as u64;
    let mut parts = vec![format!("{} bytes", ui::grouped(bytes))];
    if let Some(limit) = bundle.limit {
        let share = (bytes * 100).div_ceil(limit);
        parts.push(match &problem.judge {
            Some(judge) if judge.max_bytes == Some(limit) => {
                format!("{share}% of the {} limit", judge.id)
            }
            _ => format!("{share}% of {}", ui::grouped(limit)),
        });
    }
    if bundle.edition != problem.binary.edition {
        parts.push(format!("edition {}", bundle.edition));
    }
    parts.extend(bundle.fitting.iter().map(|step| step.to_string()));
    parts.join(", ")
}

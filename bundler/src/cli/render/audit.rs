//! What `submit` has checked, what it could not, and what it objects to.

use anyhow::anyhow;

use crate::cli::ui::{self, counted, grouped};
use crate::session::checks::{Audit, Check, Gap, Objection};

pub fn show(label: &str, audit: &Audit) {
    for objection in &audit.objections {
        text_of(label, objection).inspect(|text| ui::error(&anyhow!("{text}")));
    }
    if audit.objections.is_empty() {
        let checks: Vec<_> = audit.checks.iter().map(check).collect();
        let gaps: Vec<_> = audit.gaps.iter().map(gap).collect();
        let checks = if checks.is_empty() {
            "only the cases".into()
        } else {
            checks.join(", ")
        };
        let not = if gaps.is_empty() { "" } else { "; not " };
        ui::status("Checked", format!("{checks}{not}{}", gaps.join(", ")));
    }
}

fn check(check: &Check) -> String {
    match check {
        Check::Overflow(cases) => format!("overflow on {}", counted(*cases, "case")),
        Check::DebugPrints => "dbg!".into(),
        Check::InputIsRead => "unread input".into(),
        Check::Compiler(version) => format!("std of rustc {version}"),
        Check::Search(inputs, 0) => counted(*inputs, "generated input"),
        Check::Search(inputs, answered) => {
            let (inputs, answered) = (
                counted(*inputs, "generated input"),
                grouped(*answered as u64),
            );
            format!("{inputs} ({answered} against the reference)")
        }
    }
}

fn gap(gap: &Gap) -> String {
    match gap {
        Gap::Wraps => "overflow (`checked = false`)".into(),
        Gap::NoCheckedBuild(why) => format!("overflow, dbg! or unread input ({why})"),
        Gap::CasesLeftOut(cases) => format!("overflow on {}", counted(*cases, "more case")),
        Gap::NoTrace => "unread input (no `engine::input!`)".into(),
        Gap::LargerSizes(size) => format!("sizes over {} (`max-size`)", grouped(*size)),
        Gap::NoJudge => "the judge's std (no judge is set)".into(),
        Gap::UnknownCompiler => "the judge's std (its rustc is not known)".into(),
        Gap::NoClippy(version) => format!("std of rustc {version} (`rustup component add clippy`)"),
        Gap::NoSearch(why) => format!("other inputs ({why})"),
    }
}

/// `None` for what has been shown already.
fn text_of(label: &str, objection: &Objection) -> Option<String> {
    Some(match objection {
        Objection::Overflow { case, phrase } => format!(
            "on case {case}, `{label}` {phrase}\nTake a wider type, or `wrapping_*` if it is meant to wrap; \
             the setting `checked = false` allows all wrapping."
        ),
        Objection::DebugPrint { case, place } => {
            format!("on case {case}, the `dbg!` at {place} runs; on the judge that costs time")
        }
        Objection::Unread { case, line } => format!(
            "`{label}` never reads line {line} of case {case}; if another test followed, it would start there"
        ),
        Objection::BrokenBound { case, halt } => {
            format!("case {case} breaks a declaration, which may be copied wrongly\n{halt}")
        }
        Objection::TooNew {
            judge,
            version,
            uses,
        } => {
            let lines = uses
                .iter()
                .map(|it| format!("\n{}: `{}` came with {}", it.place, it.item, it.since));
            format!(
                "{judge} has rustc {version}, which cannot compile `{label}`{}",
                lines.collect::<String>()
            )
        }
        Objection::Counterexample => return None,
    })
}

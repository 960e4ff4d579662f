//! The lines of a search for a failing input.

use crate::cli::ui::{counted, grouped};
use crate::judge::stress::{Plan, Trial};
use crate::session::stress::Tried;

pub fn start(label: &str, plan: &Plan, tried: &Tried) -> String {
    match tried.is_drawn {
        true => format!("{label} (from seed {}, within its `input!`)", plan.seed),
        false => format!(
            "{label} (from seed {}, sizes up to {})",
            plan.seed, plan.max_size
        ),
    }
}

pub fn progress(tried: &Tried) -> String {
    match tried.is_pursuing {
        true => format!("{} passed, looking into one", tried.passed),
        false => format!("{} passed, size {}", tried.passed, tried.size),
    }
}

pub fn passed(label: &str, plan: &Plan, tried: &Tried) -> String {
    let (cases, seed) = (counted(tried.passed, "case"), plan.seed);
    let extent = match (tried.is_drawn, tried.answered) {
        (false, _) => format!("sizes up to {}", tried.largest),
        (true, (0, _)) => format!(
            "up to {}; none had an answer to compare with",
            values(tried.largest)
        ),
        (true, (count, largest)) => {
            let (count, largest) = (grouped(count as u64), values(largest));
            format!(
                "up to {}; {count} had an answer, up to {largest}",
                values(tried.largest)
            )
        }
    };
    format!("{label}: no counterexample in {cases}, from seed {seed} and of {extent}")
}

pub fn failed(label: &str, Trial { seed, size }: Trial, is_drawn: bool) -> String {
    match is_drawn {
        true => format!("{label}: failed on an input drawn from seed {seed}"),
        false => format!("{label}: failed at seed {seed}, size {size}"),
    }
}

fn values(count: u64) -> String {
    counted(count as usize, "value")
}

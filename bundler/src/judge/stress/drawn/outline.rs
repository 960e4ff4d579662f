//! Telling whether a run that failed had drawn all of its input. Only the solution knows where that
//! ends, so the runs that ended cleanly have to show it.

use std::collections::{BTreeSet, HashMap};

use crate::judge::checked::Trace;

/// Factors and offsets. A count says more than a fixed number, which may be chance.
const COUNTED: [(i128, i128); 5] = [(1, 0), (1, -1), (1, 1), (2, 0), (2, -1)];
const FIXED: [(i128, i128); 4] = [(0, 1), (0, 2), (0, 3), (0, 4)];
/// So many loops of several rounds must have run to their end to show what counts them.
const FULL_LOOPS: usize = 2;

/// How often each declaration ran, which ran last, and how each single integer added up.
pub struct Outline {
    last: Option<u32>,
    runs: HashMap<u32, i128>,
    singles: HashMap<u32, Sum>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    reads: i128,
    total: i128,
}

/// A declaration runs `factor * value + offset` times for each read of the single integer `key`.
#[derive(Clone, Copy)]
struct Law {
    key: u32,
    factor: i128,
    offset: i128,
}

impl Outline {
    pub fn of(trace: &Trace) -> Self {
        let (mut runs, mut singles) = (HashMap::new(), HashMap::<_, Sum>::new());
        for &(key, _) in &trace.declarations {
            *runs.entry(key).or_default() += 1;
        }
        for choice in trace.choices.iter().filter(|choice| choice.is_single) {
            let sum = singles.entry(choice.key).or_default();
            (sum.reads, sum.total) = (sum.reads + 1, sum.total.saturating_add(choice.value));
        }
        let last = trace.declarations.last().map(|&(key, _)| key);
        Self {
            last,
            runs,
            singles,
        }
    }

    fn runs_of(&self, declaration: u32) -> i128 {
        self.runs.get(&declaration).copied().unwrap_or(0)
    }

    fn due(&self, law: Law) -> i128 {
        let Sum { reads, total } = self.singles.get(&law.key).copied().unwrap_or_default();
        total
            .saturating_mul(law.factor)
            .saturating_add(law.offset * reads)
    }

    fn obeys(&self, declaration: u32, law: Law) -> bool {
        self.runs_of(declaration) == self.due(law)
    }

    /// Whether it ends where one of the `clean` runs does, with every loop as long as theirs show.
    /// Where they leave that open, it does not count as whole.
    pub fn is_whole(&self, clean: &[Outline]) -> bool {
        let keys: BTreeSet<_> = clean.iter().flat_map(|run| run.singles.keys()).collect();
        let declarations: BTreeSet<_> = clean.iter().flat_map(|run| run.runs.keys()).collect();
        let mut has_lawful_loop = false;
        let mut has_lawless_loop = false;
        for &declaration in declarations {
            let laws_of = |forms: &[(i128, i128)]| -> Vec<Law> {
                let all = keys.iter().flat_map(|&&key| {
                    (forms.iter()).map(move |&(factor, offset)| Law {
                        key,
                        factor,
                        offset,
                    })
                });
                all.filter(|&law| clean.iter().all(|run| run.obeys(declaration, law)))
                    .collect()
            };
            let (runs, usual) = (self.runs_of(declaration), clean[0].runs_of(declaration));
            let is_constant = clean.iter().all(|run| run.runs_of(declaration) == usual);
            let mut laws = laws_of(&COUNTED);
            // What always runs equally often obeys by chance a count that was always the same.
            if is_constant && runs == usual && self.last != Some(declaration) {
                continue;
            }
            has_lawful_loop |= !laws.is_empty() && !is_constant;
            if laws.is_empty() {
                laws = laws_of(&FIXED);
            }
            match laws.iter().any(|&law| self.obeys(declaration, law)) {
                true => {}
                false if is_constant && runs == usual && laws.is_empty() => {}
                false if is_constant || !laws.is_empty() => return false,
                false => has_lawless_loop = true,
            }
        }
        // A branch within a counted loop has no law of its own, and needs none.
        clean.iter().any(|run| run.last == self.last) && (has_lawful_loop || !has_lawless_loop)
    }
}

/// The counted loops that a solution may leave early, once it knows the answer. It then ends
/// cleanly, and yet has not drawn a whole input.
pub struct EarlyExits(Vec<(u32, Law)>);

impl EarlyExits {
    /// Such a loop never runs more often than a count says, and sometimes just as often.
    pub fn of(clean: &[Outline]) -> Self {
        let keys: BTreeSet<_> = clean.iter().flat_map(|run| run.singles.keys()).collect();
        let declarations: BTreeSet<_> = clean.iter().flat_map(|run| run.runs.keys()).collect();
        let is_read_once = |key: &&&u32| {
            clean
                .iter()
                .all(|run| run.singles.get(key).is_some_and(|sum| sum.reads == 1))
        };
        let mut claims = Vec::new();
        for &&key in keys.iter().filter(is_read_once) {
            for (factor, offset) in COUNTED {
                claims.extend(declarations.iter().map(|&&it| {
                    (
                        it,
                        Law {
                            key,
                            factor,
                            offset,
                        },
                    )
                }));
            }
        }
        let (exact, mut others): (Vec<_>, Vec<_>) =
            (claims.into_iter()).partition(|&(it, law)| clean.iter().all(|run| run.obeys(it, law)));
        others.retain(|&(it, law)| {
            let full = clean
                .iter()
                .filter(|run| run.obeys(it, law) && run.runs_of(it) > 1);
            exact
                .iter()
                .all(|other| other.0 != it && other.1.key != law.key)
                && clean.iter().all(|run| run.runs_of(it) <= run.due(law))
                && full.count() >= FULL_LOOPS
        });
        Self(others)
    }

    pub fn was_taken(&self, trace: &Trace) -> bool {
        !self.0.is_empty() && {
            let run = Outline::of(trace);
            self.0
                .iter()
                .any(|&(it, law)| run.runs_of(it) < run.due(law))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// Each word is a declaration's letter and, if it is a single integer, its value.
    fn trace(words: &str) -> Trace {
        let record = |word: &str| match (word.as_bytes()[0], &word[1..]) {
            (key, "") => format!("d\t{key}\t0\n"),
            (key, value) => format!("s\t{key}\t{value}\nd\t{key}\t0\n"),
        };
        let records: String = words.split(' ').map(record).collect();
        Trace::parse(&records, Path::new(""))
    }

    fn outline(words: &str) -> Outline {
        Outline::of(&trace(words))
    }

    #[track_caller]
    fn check(clean: &[&str], whole: &[&str], cut_short: &[&str]) {
        let clean: Vec<_> = clean.iter().map(|run| outline(run)).collect();
        for run in whole.iter().chain(cut_short) {
            assert_eq!(outline(run).is_whole(&clean), whole.contains(run), "{run}");
        }
    }

    #[test]
    fn a_loop_that_is_left_early_is_told_from_a_branch() {
        let exits = |clean: &[&str]| {
            EarlyExits::of(&clean.iter().map(|run| outline(run)).collect::<Vec<_>>())
        };
        let search = exits(&["n2 x x", "n3 x x x", "n4 x", "n1 x"]);
        assert!(search.was_taken(&trace("n3 x x")) && !search.was_taken(&trace("n2 x x")));
        let queries = exits(&["q2 k1 x k1 x", "q3 k1 x k1 x k1 x", "q2 k2 y k1 x"]);
        assert!(!queries.was_taken(&trace("q2 k2 y k1 x")));
    }

    #[test]
    fn a_run_is_whole_once_its_loops_have_run_out() {
        check(&["n2 a", "n3 a"], &["n1 a"], &["n1"]);
        check(
            &["t1 n2 a", "t2 n3 a n2 a"],
            &["t1 n1 a", "t2 n1 a n1 a"],
            &["t2 n1 a", "t1 n1"],
        );
        check(
            &["t1 n2 a", "t1 n3 a"],
            &["t2 n1 a n1 a"],
            &["t3 n1 a n1 a", "t2 n1 a"],
        );
        check(&["n1", "n3 e e", "n2 e"], &["n4 e e e"], &["n4", "n4 e e"]);
        check(
            &["q1 k1 x", "q2 k2 y k2 y", "q2 k1 x k2 y"],
            &["q2 k2 y k1 x"],
            &["q2 k1 x", "q1 k1"],
        );
        check(&["r r r", "r r r"], &["r r r"], &["r r"]);
        check(
            &["h2 w2 c c c c", "h1 w3 c c c", "h3 w1 c c c"],
            &[],
            &["h2 w3 c c"],
        );
        check(&[], &[], &["n1 a"]);
    }
}

//! An input that holds many tests: which bytes are whose, and which nobody read.

use std::collections::HashMap;
use std::ops::Range;

use super::trace::{Call, Trace};

/// The rounds of the outermost loop that reads.
struct Rounds<'a> {
    /// The calls of `input!` in each.
    calls: Vec<&'a [Call]>,
    /// Whether the input is one number, and then that many rounds.
    are_counted: bool,
}

/// One test among those of an input.
#[derive(Debug, PartialEq, Eq)]
pub struct Part {
    /// Counted from 1.
    pub number: usize,
    pub bytes: Range<usize>,
}

/// Input that is left when a program ends.
#[derive(Debug, PartialEq, Eq)]
pub struct Unread {
    pub line: usize,
    /// Whether it is the rest of one test of many. Had another followed, that would have read it.
    pub is_of_many: bool,
}

impl<'a> Rounds<'a> {
    fn of(trace: &'a Trace, input: &[u8]) -> Option<Self> {
        let mut runs = HashMap::new();
        for call in &trace.calls {
            *runs.entry(&call.site).or_insert(0) += 1;
        }
        let first = (trace.calls.iter()).position(|call| runs[&call.site] > 1)?;
        let opening = &trace.calls[first];
        let calls: Vec<_> =
            (trace.calls[first..].chunk_by(|_, next| next.site != opening.site)).collect();
        let head = input.get(..opening.read as usize)?;
        Some(Self {
            are_counted: number_in(head) == Some(calls.len()),
            calls,
        })
    }

    /// Whether answers come between the reads.
    fn are_answered_in_turn(&self) -> bool {
        let printed = |round: &&[Call]| round[0].printed;
        self.calls.first().map(printed) < self.calls.last().map(printed)
    }

    fn part(&self, index: usize, trace: &Trace, input: &[u8]) -> Option<Part> {
        let start = |index: usize| Some(self.calls.get(index)?[0].read as usize);
        let end = start(index + 1).or(trace.end.map(|end| end as usize));
        Some(Part {
            number: index + 1,
            bytes: start(index)?..end.unwrap_or(input.len()),
        })
    }
}

impl Trace {
    /// The test whose answer holds line `line` of `output`.
    pub fn part_that_printed(&self, input: &[u8], output: &[u8], line: usize) -> Option<Part> {
        let printed = lines(output);
        let Some(rounds) = Rounds::of(self, input) else {
            // One declaration may read all the tests.
            let given = lines(input);
            let count = number_in(&input[given.first()?.clone()])?;
            let is_a_line_each = count > 1 && [given.len() - 1, printed.len()] == [count; 2];
            let bytes = given.get(line).filter(|_| is_a_line_each)?.clone();
            return Some(Part {
                number: line,
                bytes,
            });
        };
        let index = if rounds.are_answered_in_turn() {
            let offset = printed
                .get(line - 1)
                .map_or(output.len(), |line| line.start);
            (rounds.calls.iter()).rposition(|round| round[0].printed as usize <= offset)?
        } else {
            (rounds.are_counted && printed.len() == rounds.calls.len()).then_some(line - 1)?
        };
        rounds.part(index, self, input)
    }

    /// The test in which a run crashed.
    pub fn last_part(&self, input: &[u8]) -> Option<Part> {
        let rounds = Rounds::of(self, input).filter(Rounds::are_answered_in_turn)?;
        rounds.part(rounds.calls.len() - 1, self, input)
    }

    pub fn unread(&self, input: &[u8]) -> Option<Unread> {
        let rest = input.get(self.end? as usize..)?.trim_ascii_start();
        let read = &input[..input.len() - rest.len()];
        let is_of_many = Rounds::of(self, input).is_some_and(|rounds| {
            let differ = (rounds.calls.iter()).any(|round| round.len() != rounds.calls[0].len());
            rounds.are_answered_in_turn() || rounds.are_counted && differ
        });
        (!rest.is_empty()).then(|| Unread {
            line: memchr::memchr_iter(b'\n', read).count() + 1,
            is_of_many,
        })
    }
}

fn number_in(text: &[u8]) -> Option<usize> {
    str::from_utf8(text).ok()?.trim().parse().ok()
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n') {
        found.push(start..start + line.len());
        start += line.len();
    }
    found
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// Each call is its line, the bytes read and the bytes printed.
    fn trace(calls: &[[usize; 3]], end: usize) -> Trace {
        let record =
            |[line, read, printed]: &[usize; 3]| format!("call\t{read}\t{printed}\t{line}\ta.rs\n");
        let records: String = calls.iter().map(record).collect();
        Trace::parse(&format!("{records}end\t{end}\n"), Path::new(""))
    }

    fn shown(trace: &Trace, input: &str, output: &str, line: usize) -> Option<String> {
        let part = trace.part_that_printed(input.as_bytes(), output.as_bytes(), line)?;
        Some(format!("{}: {}", part.number, input[part.bytes].trim()))
    }

    #[test]
    fn a_line_of_output_leads_to_its_test() {
        let input = "3\n1 2\n3 4\n5 6\n";
        let in_turn = trace(&[[1, 0, 0], [2, 1, 0], [2, 5, 6], [2, 9, 9]], 13);
        let found =
            [1, 2, 3, 4].map(|line| shown(&in_turn, input, "YES\n1\nNO\nNO\n", line).unwrap());
        assert_eq!(found, ["1: 1 2", "1: 1 2", "2: 3 4", "3: 5 6"]);

        let at_the_end = trace(&[[1, 0, 0], [2, 1, 0], [2, 5, 0], [2, 9, 0]], 13);
        let at_once = trace(&[[1, 0, 0]], 13);
        for trace in [at_the_end, at_once] {
            assert_eq!(shown(&trace, input, "3\n7\n11\n", 2).unwrap(), "2: 3 4");
            // Three edges of one graph.
            assert_eq!(shown(&trace, input, "21\n", 1), None);
        }
    }

    #[test]
    fn what_is_left_counts_only_among_many_tests() {
        let input = b"2\n2\n3 4\n1\n9\n";
        let unread = |calls: &[[usize; 3]], end| {
            trace(calls, end)
                .unread(input)
                .map(|it| (it.line, it.is_of_many))
        };
        let returns_early = [[1, 0, 0], [2, 1, 0], [3, 3, 0], [2, 7, 2]];
        assert_eq!(unread(&returns_early, 9), Some((5, true)));
        assert_eq!(unread(&returns_early, 11), None);
        assert_eq!(
            unread(&[[1, 0, 0], [2, 1, 0], [3, 3, 0], [2, 7, 0]], 9),
            Some((5, true))
        );
        // One test, whose loop has seen enough.
        assert_eq!(
            unread(&[[1, 0, 0], [2, 1, 0], [2, 3, 0], [2, 5, 0]], 7),
            Some((4, false))
        );
        assert_eq!(unread(&[[1, 0, 0]], 1), Some((2, false)));
    }
}

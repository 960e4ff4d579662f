//! The part of a solution that reads its input, as the start of another program.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::bundle::lexemes;
use crate::support::Edition;

const READING_MACROS: [&str; 3] = ["input", "read_value", "input_interactive"];
const GAP: &str = "todo!()";
const INDENT: &str = "    ";

/// A solution's text, by tokens.
pub struct Solution<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
    /// Its functions that read, directly or through each other.
    readers: BTreeSet<&'a str>,
}

/// Some consecutive tokens.
type Run = Range<usize>;

impl<'a> Solution<'a> {
    /// One that is not Rust yet counts as empty.
    pub fn new(text: &'a str, edition: Edition) -> Self {
        let tokens = lexemes(text, edition).unwrap_or_default().into_iter();
        let mut solution = Self {
            text,
            tokens: tokens.map(|token| token.range).collect(),
            readers: BTreeSet::new(),
        };
        let items = solution.items();
        while let Some(name) = (items.iter().filter(|item| solution.reads(item)))
            .filter_map(|item| solution.function_name(item))
            .find(|name| !solution.readers.contains(name))
        {
            solution.readers.insert(name);
        }
        solution
    }

    /// The `use` items, a line each.
    pub fn imports(&self) -> String {
        let imports = self
            .items()
            .into_iter()
            .filter(|item| self.word(item.start) == "use");
        imports
            .map(|item| format!("{}\n", self.slice(&item)))
            .collect()
    }

    /// The crate that `input!` is imported from.
    pub fn library(&self) -> Option<&'a str> {
        let imports_input = |item: &Run| {
            self.word(item.start) == "use" && self.words(item).any(|word| word == "input")
        };
        Some(self.word(self.items().into_iter().find(imports_input)?.start + 1))
    }

    /// What is inside the `input!` that `main` starts with.
    pub fn opening_declarations(&self) -> Option<&'a str> {
        let is_main = |item: &Run| self.function_name(item) == Some("main");
        let body = self.body(&self.items().into_iter().find(is_main)?)?;
        let call = self.statements(body).into_iter().next()?;
        let inside = self.body(&call).filter(|inside| !inside.is_empty())?;
        let is_plain = self.word(call.start) == "input" && self.word(inside.start) != "from";
        is_plain.then(|| self.slice(&inside))
    }

    /// The program with only what reading needs, and `todo!()` where the rest was.
    pub fn reading_part(&self) -> String {
        let items = self.items();
        let mut needed = BTreeSet::from(["main"]);
        let mut kept = vec![None; items.len()];
        let is_due = |item, needed: &BTreeSet<_>| {
            self.function_name(item)
                .is_none_or(|name| needed.contains(name))
        };
        while let Some(at) =
            (0..items.len()).find(|&at| kept[at].is_none() && is_due(&items[at], &needed))
        {
            let name = self.function_name(&items[at]);
            let is_cut = name.is_some_and(|name| name == "main" || self.readers.contains(name));
            kept[at] = Some(self.statement(&items[at], is_cut, 0, &mut needed));
        }
        let mut text = String::new();
        for (item, kept) in items.iter().zip(kept) {
            let is_test = self.slice(item).starts_with("#[cfg(test)]");
            if let Some(kept) = kept.filter(|_| !is_test) {
                let gap = if self.word(item.start) == "use" {
                    ""
                } else {
                    "\n"
                };
                text += &format!("{gap}{kept}\n");
            }
        }
        match items
            .iter()
            .any(|item| self.function_name(item) == Some("main"))
        {
            true => text.trim_start().to_owned(),
            false => format!("fn main() {{\n{INDENT}{GAP}\n}}\n"),
        }
    }

    /// Adds the words of what it keeps to `needed`.
    fn statement(
        &self,
        run: &Run,
        is_cut: bool,
        depth: usize,
        needed: &mut BTreeSet<&'a str>,
    ) -> String {
        let Some(body) = self.body(run).filter(|_| is_cut) else {
            needed.extend(self.words(run));
            return self.slice(run).to_owned();
        };
        let (head, statements) = (run.start..body.start, self.statements(body));
        let mut lines = Vec::new();
        if !statements.last().is_some_and(|last| self.reads(last)) {
            lines.push(GAP.to_owned());
        }
        // A later statement says which of the earlier ones it needs.
        let mut later = BTreeSet::new();
        for statement in statements.iter().rev() {
            let mut bound = self.words(statement).skip(1).take_while(|word| {
                !["=", "(", "{"].contains(word)
                    || self.word(statement.start) == "let" && *word != "="
            });
            let is_wanted = match self.word(statement.start) {
                "use" => true,
                "let" | "const" | "fn" => {
                    bound.any(|word| word != "mut" && is_name(word) && later.contains(word))
                }
                _ => false,
            };
            if is_wanted || self.reads(statement) {
                let is_loop = self.word(statement.start) == "for";
                lines.push(self.statement(statement, is_loop, depth + 1, &mut later));
            }
        }
        needed.extend(later.into_iter().chain(self.words(&head)));
        let indent = INDENT.repeat(depth);
        let lines: String = (lines.iter().rev())
            .map(|line| format!("{indent}{INDENT}{line}\n"))
            .collect();
        format!("{}\n{lines}{indent}}}", self.slice(&head))
    }

    fn items(&self) -> Vec<Run> {
        self.statements(0..self.tokens.len())
    }

    /// Each ends at the first `;` or `}` where syn takes it for a whole statement.
    fn statements(&self, run: Run) -> Vec<Run> {
        let (mut found, mut start, mut depth) = (Vec::new(), run.start, 0);
        for at in run.clone() {
            depth += nesting(self.word(at));
            let next = if at + 1 < run.end {
                self.word(at + 1)
            } else {
                ""
            };
            let may_end = depth == 0
                && [";", "}"].contains(&self.word(at))
                && ![";", "else", ".", "?"].contains(&next);
            let is_whole = || {
                syn::parse_str::<syn::Block>(&format!(
                    "{{ {} let _; }}",
                    self.slice(&(start..at + 1))
                ))
                .is_ok()
            };
            // An inner attribute stays with the item after it.
            if next.is_empty()
                || may_end && (self.word(start + 1) == "!" && self.word(start) == "#" || is_whole())
            {
                found.push(start..at + 1);
                start = at + 1;
            }
        }
        found
    }

    /// What is inside the bracket that `run` ends with, before any `;`.
    fn body(&self, run: &Run) -> Option<Run> {
        let end = run.clone().rfind(|&at| self.word(at) != ";")?;
        let mut depth = 0;
        let open = (run.start..=end).rev().find(|&at| {
            depth += nesting(self.word(at));
            depth == 0
        })?;
        (open < end).then_some(open + 1..end)
    }

    fn function_name(&self, item: &Run) -> Option<&'a str> {
        let mut head = self
            .words(item)
            .take_while(|word| !["{", "=", ";"].contains(word));
        head.find(|word| *word == "fn")?;
        head.next().filter(|name| is_name(name))
    }

    fn reads(&self, run: &Run) -> bool {
        (run.start..run.end - 1).any(|at| match self.word(at + 1) {
            "!" => READING_MACROS.contains(&self.word(at)),
            _ => self.readers.contains(self.word(at)),
        })
    }

    fn word(&self, at: usize) -> &'a str {
        self.tokens
            .get(at)
            .map_or("", |token| &self.text[token.clone()])
    }

    fn words(&self, run: &Run) -> impl Iterator<Item = &'a str> {
        run.clone().map(|at| self.word(at))
    }

    fn slice(&self, run: &Run) -> &'a str {
        &self.text[self.tokens[run.start].start..self.tokens[run.end - 1].end]
    }
}

fn nesting(word: &str) -> isize {
    match word {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANY_TESTS: &str = "\
// A. Title
use engine::{input, marker::*, output};

const MOST: usize = 9;

fn clever(a: &[i64]) -> i64 { a[0] }

fn solve() -> i64 {
    input! { n: usize in 1..=MOST }
    let mut best = 0;
    let (cells, _) = (n * n, 0);
    input! {
        a: [i64; cells],
    }
    if n == 1 { best = 1 } else { best = clever(&a) }
    best
}

fn main() {
    input! { tests: usize }
    for _ in 0..tests {
        output!(solve());
    }
}

#[cfg(test)]
mod tests {}
";

    #[test]
    fn only_what_reading_needs_is_kept() {
        let solution = Solution::new(MANY_TESTS, Edition::E2021);
        insta::assert_snapshot!(solution.reading_part(), @r"
        use engine::{input, marker::*, output};

        const MOST: usize = 9;

        fn solve() -> i64 {
            input! { n: usize in 1..=MOST }
            let (cells, _) = (n * n, 0);
            input! {
                a: [i64; cells],
            }
            todo!()
        }

        fn main() {
            input! { tests: usize }
            for _ in 0..tests {
                output!(solve());
            }
        }
        ");
        assert_eq!(solution.library(), Some("engine"));
        assert_eq!(solution.opening_declarations(), Some("tests: usize"));
    }

    #[test]
    fn a_solution_that_declares_nothing_gives_an_empty_main() {
        for text in [
            "",
            "fn main() {",
            "fn main() {}",
            "fn main() { println!(\"1\") }",
            ";",
        ] {
            let solution = Solution::new(text, Edition::E2021);
            assert_eq!(
                solution.reading_part(),
                "fn main() {\n    todo!()\n}\n",
                "{text}"
            );
            assert_eq!(solution.opening_declarations(), None);
        }
    }
}

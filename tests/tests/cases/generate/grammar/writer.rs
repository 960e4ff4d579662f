//! Fills the holes of a rule, and follows what is in scope.
//!
//! | Mark | Writes | Mark | From here on |
//! |---|---|---|---|
//! | `#n` | A new number | `#+` | The variable that was bound last is in scope |
//! | `#k` | The rule's own number | `#-` | Only those are that were at the rule's start |
//! | `#v` | A variable to bind | `#t` | `total` is in scope |
//! | `#u` | A variable in scope | `#o`, `#j` | A bare `break` is possible, or is not |
//! | `#s` | One that a string can capture | `#c`, `#0` | The code is in a closure, or in an item |
//! | `#l`, `#b` | A label to declare, one in scope | `#?` | The code may be left out, or put anywhere |
//! | `#f` | A character to fill with | `#Y` | (A `U` that needs no semicolon) |

use fastrand::Rng;

use super::rules::{BLOCK, POSTFIX, RULES, When};

/// `size` is a function too, and `N` looks like a constant.
const VARIABLES: [&str; 4] = ["n", "x", "N", "size"];

/// A rule that a macro's parameter or a definition has added.
#[derive(Clone)]
pub struct Rule {
    pub symbol: char,
    pub precedence: u8,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<String>,
    /// The variable that a pattern has bound, until it comes into scope.
    pub bound: Option<String>,
    /// The uses of the current macro's parameters.
    pub fragments: Vec<Rule>,
    /// The arguments of that macro use no variable or label from around its call.
    pub is_closed: bool,
    pub labels: Vec<&'static str>,
    pub has_total: bool,
    pub hides_size: bool,
    pub is_in_loop: bool,
    /// What is bound here may be in scope elsewhere, so it must not hide the function `size`.
    pub is_loose: bool,
}

pub struct Writer {
    pub random: Rng,
    pub edition: &'static str,
    pub bundle_edition: &'static str,
    /// The calls of what has been defined.
    pub calls: Vec<Rule>,
    pub serial: usize,
}

impl Writer {
    pub fn number(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// `rule` with its holes filled by about `size` more rules.
    pub fn fill(&mut self, rule: &str, scope: &mut Scope, size: usize) -> String {
        let (mut start, own) = (scope.clone(), self.number());
        let mut holes = large_holes(rule);
        let mut left = size;
        let mut pieces = rule.split('#');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let mark = piece.chars().next().expect("a mark follows `#`");
            let mut rest = &piece[1..];
            if !mark.is_ascii_uppercase() {
                text += &self.mark(mark, scope, &mut start, own);
                text += rest;
                continue;
            }
            let least = rest.chars().next().and_then(|digit| digit.to_digit(10));
            rest = &rest[usize::from(least.is_some())..];
            let is_head = rest.starts_with('^');
            rest = &rest[usize::from(is_head)..];
            let share = match holes {
                _ if !is_large(mark) => self.random.usize(..2),
                1 => left,
                _ => self.random.usize(..=left),
            };
            if is_large(mark) {
                (left, holes) = (left - share, holes - 1);
            }
            let (precedence, inner) = self.symbol(mark, scope, share);
            let starts_statement = [";", "{", "}", "=>", ")*"]
                .iter()
                .any(|end| text.trim_end().ends_with(end))
                || (text.is_empty() && (rest == ";" || rule.len() == 2));
            let is_cut_short =
                starts_statement && precedence < POSTFIX && starts_with_block(&inner);
            let takes_body = is_head && (inner.contains("Point {") || text.ends_with(".."));
            let is_label =
                text.ends_with("break ") && (inner.starts_with('\'') || inner.starts_with("$a"));
            let needs_parentheses = is_cut_short
                || is_label
                || takes_body
                || u32::from(precedence) < least.unwrap_or(0);
            text += &match mark {
                'Y' if precedence < BLOCK => format!("({inner});"),
                'S' | 'G' => inner,
                _ if needs_parentheses => format!("({inner})"),
                _ => inner,
            };
            text += rest;
        }
        text
    }

    fn symbol(&mut self, symbol: char, scope: &mut Scope, size: usize) -> (u8, String) {
        let rule = self.rule(if symbol == 'Y' { 'U' } else { symbol }, scope, size);
        let mut inner = scope.clone();
        if symbol != 'P' {
            inner.bound = None;
        }
        let text = self.fill(&rule.text, &mut inner, size.saturating_sub(1));
        match symbol {
            'S' => (scope.variables, scope.has_total) = (inner.variables, inner.has_total),
            'P' | 'G' => (scope.variables, scope.bound) = (inner.variables, inner.bound),
            _ => {}
        }
        (rule.precedence, text)
    }

    /// At size 0, one of the rules with the fewest holes.
    fn rule(&mut self, symbol: char, scope: &Scope, size: usize) -> Rule {
        let own = |rules: &[Rule]| {
            Vec::from_iter(rules.iter().filter(|rule| rule.symbol == symbol).cloned())
        };
        let (fragments, calls) = (own(&scope.fragments), own(&self.calls));
        let is_leaf = |rule: &Rule| !rule.text.contains('#');
        match self.random.u8(..10) {
            0..7 if size == 0 && fragments.iter().any(is_leaf) => {
                return self.pick(&Vec::from_iter(fragments.into_iter().filter(is_leaf)));
            }
            0..2 if size > 0 && !fragments.is_empty() => return self.pick(&fragments),
            2..4 if size > 0 && !calls.is_empty() => return self.pick(&calls),
            _ => {}
        }
        let mut rules: Vec<_> = (RULES.iter())
            .filter(|&&(own, _, when, _)| own == symbol && self.applies(when, scope))
            .collect();
        let holes = |text: &str| large_holes(text) + text.matches(&format!("#{symbol}")).count();
        let fewest = rules.iter().map(|rule| holes(rule.3)).min();
        let has_larger = rules.iter().any(|rule| Some(holes(rule.3)) > fewest);
        if size == 0 || (size > 1 && has_larger) {
            rules.retain(|rule| (Some(holes(rule.3)) == fewest) == (size == 0));
        }
        let &(symbol, precedence, _, text) = self.pick(&rules);
        Rule {
            symbol,
            precedence,
            text: text.to_owned(),
        }
    }

    fn applies(&self, when: When, scope: &Scope) -> bool {
        match when {
            When::Always => true,
            When::Variable => scope.variables.iter().any(|name| !name.starts_with('$')),
            When::Total => scope.has_total,
            When::Label => !scope.labels.is_empty(),
            When::Loop => scope.is_in_loop,
            When::Size => !scope.hides_size && !scope.variables.iter().any(|name| name == "size"),
            When::Since2024 => self.edition == "2024",
            When::Captures => self.edition == "2018" || self.bundle_edition != "2018",
        }
    }

    fn mark(&mut self, mark: char, scope: &mut Scope, start: &mut Scope, own: usize) -> String {
        match mark {
            '[' => return "#[".to_owned(),
            'n' => return format!("{}u64", self.number()),
            'k' => return own.to_string(),
            'f' => return self.random.char('!'..='~').escape_default().to_string(),
            'u' => return self.pick(&scope.variables),
            's' => {
                let plain = scope.variables.iter().filter(|name| !name.starts_with('$'));
                return self.pick(&Vec::from_iter(plain.cloned()));
            }
            'v' => {
                let name = self.pick(&VARIABLES[..VARIABLES.len() - usize::from(scope.is_loose)]);
                return scope.bound.get_or_insert(name.to_owned()).clone();
            }
            'b' => return self.pick(&scope.labels).to_owned(),
            'l' => {
                let label = self.pick(&["'a", "'b"]);
                scope.labels.push(label);
                scope.is_in_loop = false;
                return label.to_owned();
            }
            '+' => scope.variables.extend(scope.bound.take()),
            '-' => {
                *scope = Scope {
                    is_loose: scope.is_loose,
                    is_in_loop: scope.is_in_loop,
                    ..start.clone()
                }
            }
            't' => scope.has_total = true,
            'o' | 'j' => scope.is_in_loop = mark == 'o',
            '?' => scope.is_loose = true,
            'c' | '0' => {
                scope.labels.clear();
                (scope.has_total, scope.is_in_loop) = (false, false);
                scope.fragments.retain(|_| scope.is_closed);
                // In an item, a variable from around it cannot be used, but still hides a function.
                if mark == '0' {
                    scope.hides_size |= scope.variables.drain(..).any(|name| name == "size");
                    *start = scope.clone();
                }
            }
            _ => panic!("`#{mark}` means nothing"),
        }
        String::new()
    }
}

/// Whether a symbol can hold expressions.
fn is_large(symbol: char) -> bool {
    "EBCNRUYSDGI".contains(symbol)
}

fn large_holes(rule: &str) -> usize {
    let marks = rule.split('#').skip(1);
    marks.filter(|piece| piece.starts_with(is_large)).count()
}

/// Whether an expression may start with one that would end a statement.
pub fn starts_with_block(expression: &str) -> bool {
    let first = expression.split(' ').next().unwrap_or_default();
    first.starts_with(['{', '\'', '$'])
        || first.ends_with('!')
        || ["if", "match", "unsafe", "for"].contains(&first)
}

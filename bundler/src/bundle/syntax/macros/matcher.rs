//! Matches a macro call against one rule.
//!
//! rustc follows all alternatives at once and rejects a call when more than one could go on with a
//! fragment. For calls that it accepts, backtracking therefore finds the same match.

use std::ops::Range;

use super::fragment;
use crate::bundle::syntax::{
    CrateId, Delimiter, Fragment, Kind, Look, SourceMap, Symbol, Syntax, Token, exact_extent,
};
use crate::support::Edition;

/// Bounds the work on one call, so that no rule can make matching run away.
const STEP_LIMIT: usize = 20_000_000;

/// A variable's text and hygiene context, since another macro may have passed in a namesake.
pub type Name = (Symbol, u32);

pub fn name_of(token: &Token) -> Name {
    (token.text(), token.span.context)
}

#[derive(Debug)]
pub struct Matcher {
    steps: Vec<Step>,
    /// Each variable's name, fragment and repetition depth.
    variables: Vec<(Name, Fragment, usize)>,
    /// The variables that are all of a repetition without separator, and so take any number of tokens.
    runs: Vec<usize>,
}

#[derive(Debug)]
enum Step {
    Token(Token),
    Variable(usize),
    Group(Delimiter, Vec<Step>),
    /// Starts a repetition of these variables, at this depth.
    Repetition(Range<usize>, usize),
    /// Goes on, and on failure comes back to try this step instead.
    Choice(usize),
    Jump(usize),
}

#[derive(Debug)]
pub enum Binding<'a> {
    One(Fragment, &'a [Token]),
    Many(Vec<Binding<'a>>),
}

pub enum Attempt<'a> {
    Matched {
        bindings: Vec<(Name, Binding<'a>)>,
        roots: Vec<CrateId>,
        since: Edition,
    },
    Rejected {
        by_parser: bool,
    },
    /// A type ends after so many characters of this operator, which has to be split first.
    Split(&'a Token, usize),
}

/// The separator, the operator and the index after them, for the `$(...)` whose group is at `group`.
pub fn repetition_suffix(
    tokens: &[Token],
    group: usize,
) -> Option<(Option<&Token>, Symbol, usize)> {
    const OPERATORS: &[&str] = &["*", "+", "?"];
    let first = tokens.get(group + 1)?;
    if first.is_any(OPERATORS) {
        return Some((None, first.text(), group + 2));
    }
    let second = tokens
        .get(group + 2)
        .filter(|token| token.is_any(OPERATORS))?;
    Some((Some(first), second.text(), group + 3))
}

impl Matcher {
    pub fn compile(pattern: &[Token], sources: &SourceMap) -> Option<Self> {
        let mut matcher = Self {
            steps: Vec::new(),
            variables: Vec::new(),
            runs: Vec::new(),
        };
        let mut steps = Vec::new();
        matcher.add(pattern, 0, &mut steps, sources)?;
        Some(Self { steps, ..matcher })
    }

    fn add(
        &mut self,
        pattern: &[Token],
        depth: usize,
        steps: &mut Vec<Step>,
        sources: &SourceMap,
    ) -> Option<()> {
        let mut at = 0;
        while let Some(token) = pattern.get(at) {
            if token.is("$")
                && let Some(body) = pattern.inside(at + 1, Delimiter::Paren)
            {
                let (separator, operator, next) = repetition_suffix(pattern, at + 1)?;
                let (start, first_variable) = (steps.len(), self.variables.len());
                steps.extend([Step::Jump(0), Step::Jump(start + 2)]);
                self.add(body, depth + 1, steps, sources)?;
                if matches!(steps[start + 2..], [Step::Variable(_)])
                    && separator.is_none()
                    && operator != "?"
                {
                    self.runs.push(first_variable);
                }
                if operator != "?" {
                    steps.push(Step::Choice(
                        steps.len() + 2 + usize::from(separator.is_some()),
                    ));
                    steps.extend(separator.cloned().map(Step::Token));
                    steps.push(Step::Jump(start + 2));
                }
                steps[start] = Step::Repetition(first_variable..self.variables.len(), depth);
                if operator != "+" {
                    steps[start + 1] = Step::Choice(steps.len());
                }
                at = next;
            } else if token.is("$") && pattern.is(at + 2, ":") {
                let specifier = pattern.get(at + 3)?;
                let fragment = fragment::named(specifier.text(), sources.edition(specifier.span))?;
                steps.push(Step::Variable(self.variables.len()));
                self.variables
                    .push((name_of(&pattern[at + 1]), fragment, depth));
                at += 4;
            } else if let Kind::Group(delimiter, inner) = &token.kind {
                let mut inner_steps = Vec::new();
                self.add(inner, depth, &mut inner_steps, sources)?;
                steps.push(Step::Group(*delimiter, inner_steps));
                at += 1;
            } else {
                steps.push(Step::Token(token.clone()));
                at += 1;
            }
        }
        Some(())
    }

    /// `None` if a fragment starts but cannot be parsed, so that the outcome is not known.
    pub fn run<'a>(&self, input: &'a [Token]) -> Option<Attempt<'a>> {
        let mut run = Run {
            matcher: self,
            events: Vec::new(),
            steps_left: STEP_LIMIT,
            used_parser: false,
            split: None,
            roots: Vec::new(),
            since: Edition::E2015,
        };
        let Some(is_match) = run.matches(&self.steps, input) else {
            return run.split;
        };
        if !is_match {
            return Some(Attempt::Rejected {
                by_parser: run.used_parser,
            });
        }
        let mut bindings: Vec<_> = self
            .variables
            .iter()
            .map(|&(name, ..)| (name, Binding::Many(Vec::new())))
            .collect();
        for event in run.events {
            match event {
                Event::Bound(variable, tokens) => {
                    let (_, fragment, depth) = self.variables[variable];
                    bindings[variable]
                        .1
                        .add(depth, Binding::One(fragment, tokens));
                }
                Event::Repeated(variables, depth) => {
                    for (_, binding) in &mut bindings[variables] {
                        binding.add(depth, Binding::Many(Vec::new()));
                    }
                }
            }
        }
        Some(Attempt::Matched {
            bindings,
            roots: run.roots,
            since: run.since,
        })
    }
}

impl<'a> Binding<'a> {
    fn add(&mut self, depth: usize, new: Binding<'a>) {
        match (depth, self) {
            (0, this) => *this = new,
            (1, Self::Many(list)) => list.push(new),
            (_, Self::Many(list)) => {
                if let Some(last) = list.last_mut() {
                    last.add(depth - 1, new);
                }
            }
            (_, Self::One(..)) => {}
        }
    }
}

enum Event<'a> {
    Bound(usize, &'a [Token]),
    Repeated(Range<usize>, usize),
}

struct Run<'m, 'a> {
    matcher: &'m Matcher,
    events: Vec<Event<'a>>,
    steps_left: usize,
    used_parser: bool,
    split: Option<Attempt<'a>>,
    roots: Vec<CrateId>,
    since: Edition,
}

impl<'a> Run<'_, 'a> {
    fn matches(&mut self, steps: &[Step], input: &'a [Token]) -> Option<bool> {
        let mut choices = Vec::new();
        let (mut step, mut at) = (0, 0);
        loop {
            self.steps_left = self.steps_left.checked_sub(1)?;
            step += 1;
            let taken = match steps.get(step - 1) {
                None if at == input.len() => return Some(true),
                None => None,
                Some(Step::Token(expected)) => input
                    .get(at)
                    .is_some_and(|found| self.same(expected, found))
                    .then_some(1),
                Some(Step::Variable(variable)) => self.bind(*variable, &input[at..])?,
                Some(Step::Group(delimiter, inner)) => match input.inside(at, *delimiter) {
                    Some(contents) => self.matches(inner, contents)?.then_some(1),
                    None => None,
                },
                Some(Step::Repetition(variables, depth)) => {
                    self.events.push(Event::Repeated(variables.clone(), *depth));
                    Some(0)
                }
                Some(Step::Choice(other)) => {
                    choices.push((*other, at, self.events.len()));
                    Some(0)
                }
                Some(Step::Jump(target)) => {
                    step = *target;
                    Some(0)
                }
            };
            if let Some(taken) = taken {
                at += taken;
            } else if let Some((other, position, events)) = choices.pop() {
                (step, at) = (other, position);
                self.events.truncate(events);
            } else {
                return Some(false);
            }
        }
    }

    fn same(&mut self, expected: &Token, found: &Token) -> bool {
        if let Kind::Root(krate, "crate") = found.kind
            && expected.is("crate")
        {
            self.roots.push(krate);
            return true;
        }
        // A word is the same whether or not its edition reserves it.
        let is_word = |token: &Token| matches!(token.kind, Kind::Ident(_) | Kind::Keyword(_));
        match is_word(expected) && is_word(found) {
            true => (expected.text(), expected.is_raw()) == (found.text(), found.is_raw()),
            false => expected == found,
        }
    }

    /// The tokens that a variable takes; `Some(None)` if its fragment cannot start here.
    fn bind(&mut self, variable: usize, input: &'a [Token]) -> Option<Option<usize>> {
        let (_, fragment, _) = self.matcher.variables[variable];
        if !fragment::may_start(fragment, input.first()) {
            return Some(None);
        }
        let Some(length) = fragment::length(fragment, input) else {
            let inside = exact_extent(Syntax::Type, input).filter(|&(_, taken)| {
                taken > 0 && matches!(fragment, Fragment::Ty | Fragment::Path)
            });
            self.split = inside.map(|(whole, taken)| Attempt::Split(&input[whole], taken));
            return None;
        };
        self.used_parser |= length > 1;
        self.since = self.since.max(fragment::since(fragment, &input[..length]));
        if let (Kind::Root(krate, _), Fragment::Tt | Fragment::Ident) = (&input[0].kind, fragment)
            && !(fragment == Fragment::Tt && self.matcher.runs.contains(&variable))
        {
            self.roots.push(*krate);
        }
        self.events.push(Event::Bound(variable, &input[..length]));
        Some(Some(length))
    }
}

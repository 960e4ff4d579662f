//! Looks a name up with hygiene and without, and notes the variables that make the two differ.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bundle::syntax::macros::Contexts;
use crate::bundle::syntax::{Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// It is also the name of a field, as in `Point { x }`.
    Shorthand,
}

/// One place where a variable or a label is declared or named.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub mark: usize,
    pub name: Symbol,
    pub context: u32,
    pub role: Role,
}

struct Variable {
    name: Symbol,
    context: u32,
    uses: Vec<Use>,
    /// A `cfg` may remove it, which uncovers the namesakes before it.
    is_conditional: bool,
    /// It hides a namesake of its own context from the macro that is defined at this depth.
    hides_from: Option<usize>,
}

pub struct Scopes<'s> {
    contexts: &'s Contexts,
    /// The contexts that printing turns into one.
    printed: &'s FxHashSet<u32>,
    /// The only names that can clash.
    followed: &'s FxHashSet<Symbol>,
    variables: Vec<Variable>,
    /// Indices of the variables in scope, the innermost last.
    stack: Vec<usize>,
    /// The depths in the stack at which each name is.
    depths: FxHashMap<Symbol, Vec<usize>>,
    /// The items of the open blocks, each with the depth below which it hides variables of any context.
    pub items: Vec<(Symbol, usize)>,
    /// How deep the stack is at each macro's definition.
    definitions: FxHashMap<Span, usize>,
    /// All variables of one name and context change together, since cfgs may choose among them.
    clashing: FxHashSet<(Symbol, u32)>,
    /// Those that may be constants, and so cannot change.
    pub pinned: FxHashSet<(Symbol, u32)>,
}

impl<'s> Scopes<'s> {
    pub fn new(
        contexts: &'s Contexts,
        printed: &'s FxHashSet<u32>,
        followed: &'s FxHashSet<Symbol>,
    ) -> Self {
        Self {
            contexts,
            printed,
            followed,
            variables: Vec::new(),
            stack: Vec::new(),
            depths: FxHashMap::default(),
            items: Vec::new(),
            definitions: FxHashMap::default(),
            clashing: FxHashSet::default(),
            pinned: FxHashSet::default(),
        }
    }

    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    pub fn leave(&mut self, depth: usize) {
        for index in self.stack.drain(depth.min(self.depth())..) {
            self.depths
                .entry(self.variables[index].name)
                .or_default()
                .pop();
        }
    }

    /// The depths of the variables of this name, among `within`.
    fn namesakes(&self, name: Symbol, within: Range<usize>) -> &[usize] {
        let all = self.depths.get(name).map_or(&[][..], Vec::as_slice);
        let before = &all[..all.partition_point(|&depth| depth < within.end)];
        &before[before.partition_point(|&depth| depth < within.start)..]
    }

    /// The depth from which on the variables of this name can be seen.
    fn floor(&self, name: Symbol) -> usize {
        let item = self.items.iter().rfind(|(own, _)| *own == name);
        item.map_or(0, |&(_, depth)| depth)
    }

    pub fn define_macro(&mut self, name: Span) {
        self.definitions.insert(name, self.depth());
    }

    /// Declares a variable of the pattern that began at depth `pattern`.
    pub fn declare(&mut self, used: Use, pattern: usize, is_conditional: bool) {
        let Use { name, context, .. } = used;
        if !self.followed.contains(name) {
            return;
        }
        for depth in self.namesakes(name, pattern..self.depth()).to_vec() {
            let other = &self.variables[self.stack[depth]];
            let is_twin = other.context != context;
            if is_twin && self.in_bundle(other.context) == self.in_bundle(context) {
                self.clashing.insert((name, context.max(other.context)));
            }
        }
        self.depths.entry(name).or_default().push(self.stack.len());
        self.stack.push(self.variables.len());
        self.variables.push(Variable {
            name,
            context,
            uses: vec![used],
            is_conditional,
            hides_from: None,
        });
    }

    /// Whether what is surely a variable, of any context, has this name, which no constant then has.
    pub fn has_variable(&self, name: Symbol) -> bool {
        let mut all = self.namesakes(name, 0..self.depth()).iter();
        all.any(|&depth| {
            !self
                .pinned
                .contains(&(name, self.variables[self.stack[depth]].context))
        })
    }

    pub fn is_variable(&self, used: Use) -> bool {
        self.look_up(used).1.is_some()
    }

    /// Notes a name in an expression, which means a variable or else an item.
    pub fn refer(&mut self, used: Use) {
        if !self.followed.contains(used.name) {
            return;
        }
        let (tried, found) = self.look_up(used);
        let meant = found.map(|depth| self.stack[depth]);
        let first_rival = found
            .filter(|&depth| !self.variables[self.stack[depth]].is_conditional)
            .map_or(self.floor(used.name), |depth| depth + 1);
        for depth in self
            .namesakes(used.name, first_rival..self.depth())
            .to_vec()
        {
            let Variable { name, context, .. } = self.variables[self.stack[depth]];
            let is_seen = |&(own, limit): &(u32, usize)| {
                depth < limit && self.in_bundle(own) == self.in_bundle(context)
            };
            if !tried.iter().any(is_seen) {
                continue;
            }
            match tried.iter().find(|&&(own, _)| own == context) {
                Some(&(_, limit)) if depth >= limit => {
                    let known = &mut self.variables[self.stack[depth]].hides_from;
                    *known = Some(limit).max(*known);
                }
                Some(_) => {}
                None => {
                    // The macro's variable gives way, so that the caller's code stays as written.
                    let meant = meant.map_or(0, |index| self.variables[index].context);
                    self.clashing.insert((name, context.max(meant)));
                }
            }
        }
        if let Some(index) = meant {
            self.variables[index].uses.push(used);
        }
    }

    /// The contexts that rustc tries, each with the depth that it sees, and the depth of the find.
    fn look_up(&self, used: Use) -> (Vec<(u32, usize)>, Option<usize>) {
        let mut tried = Vec::new();
        let (mut context, mut limit) = (used.context, self.depth());
        loop {
            tried.push((context, limit));
            let mut namesakes = self
                .namesakes(used.name, self.floor(used.name)..limit)
                .iter()
                .copied();
            let found =
                namesakes.rfind(|&depth| self.variables[self.stack[depth]].context == context);
            let made = self.contexts.get(context);
            match self.definitions.get(&made.definition) {
                Some(&depth) if found.is_none() && context != 0 => {
                    (context, limit) = (made.outer, limit.min(depth));
                }
                _ => return (tried, found),
            }
        }
    }

    /// Equal for the contexts that the bundle's compiler cannot tell apart.
    fn in_bundle(&self, context: u32) -> u32 {
        if self.printed.contains(&context) {
            0
        } else {
            self.contexts.get(context).expansion
        }
    }

    pub fn has_pinned_clash(&self) -> bool {
        !self.pinned.is_disjoint(&self.clashing)
    }

    /// The places that need a new name, in groups that share one.
    pub fn clashes(self) -> impl Iterator<Item = Vec<Use>> {
        let mut groups: BTreeMap<_, Vec<Use>> = BTreeMap::new();
        for variable in self.variables {
            let class = (variable.name, variable.context);
            if variable.hides_from.is_some() || self.clashing.contains(&class) {
                let group = groups.entry((class, variable.hides_from)).or_default();
                group.extend(variable.uses);
            }
        }
        groups.into_values()
    }
}

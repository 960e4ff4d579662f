//! The open cfgs under which each token of an item is compiled, or run.

use rustc_hash::FxHashMap;

use crate::bundle::load::{Cfg, condition_on};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Site, Token, visit_sites};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum When {
    Compiled,
    /// `if cfg!(..)` counts too.
    Run,
}

/// The condition under which `code` has a copy of the token at each position.
pub fn conditions(code: &[Token], when: When) -> FxHashMap<u32, Cfg> {
    type Attributed = FxHashMap<*const Token, (usize, Cfg)>;
    fn add(tokens: &[Token], around: &Cfg, nodes: &Attributed, found: &mut FxHashMap<u32, Cfg>) {
        let mut open: Vec<(usize, Cfg)> = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            open.retain(|(end, _)| at < *end);
            let starting = nodes.get(&std::ptr::from_ref(token));
            open.extend(starting.map(|(length, own)| (at + length, own.clone())));
            let own = Cfg::all(open.iter().map(|(_, own)| own).chain([around]).cloned());
            token
                .contents()
                .iter()
                .for_each(|inner| add(inner, &own, nodes, found));
            let known = found.entry(token.span.position).or_insert(Cfg::FALSE);
            *known = Cfg::any([known.clone(), own]);
        }
    }
    let mut nodes = Attributed::default();
    visit_sites(code, |site| {
        let branch = of_branch(site).filter(|_| when == When::Run);
        let (tokens, own) = (
            site.tokens(),
            Cfg::all(branch.into_iter().chain([condition_on(site)])),
        );
        if own != Cfg::TRUE {
            nodes.insert(tokens.as_ptr(), (tokens.len(), own));
        }
    });
    let mut found = FxHashMap::default();
    add(code, &Cfg::TRUE, &nodes, &mut found);
    found.remove(&0);
    found
}

/// What has to hold for `site` to run, if it is a branch of an `if`.
fn of_branch(site: Site<'_>) -> Option<Cfg> {
    let choice = site
        .parent()
        .filter(|it| it.shape() == Shape::If && site.is_part())?;
    let test = choice.part(0).filter(|&test| test != site)?;
    // An impl counts wherever it stands.
    if site.tokens().any_nested(&|token| token.is("impl")) {
        return None;
    }
    match choice.part(1) == Some(site) {
        true => Some(needed_for(test)),
        false => Some(value_of(test)?.negated()),
    }
}

fn needed_for(test: Site<'_>) -> Cfg {
    match test.shape() {
        Shape::Binary("&&") => Cfg::all(test.parts().map(needed_for)),
        _ => value_of(test).unwrap_or(Cfg::TRUE),
    }
}

/// `None` if more than cfgs decide.
fn value_of(test: Site<'_>) -> Option<Cfg> {
    match (test.shape(), test.tokens()) {
        (Shape::Literal, [word]) if word.is_any(&["true", "false"]) => {
            Some(Cfg::Known(word.is("true")))
        }
        (Shape::Unary("!"), _) => Some(value_of(test.part(0)?)?.negated()),
        (Shape::Macro, [name, _, input]) if name.text() == "cfg" => Cfg::parse(input.contents()?),
        _ => None,
    }
}

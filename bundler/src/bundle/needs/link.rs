//! Makes of an item what the bundle prints: scans it, and keeps its macros' hygiene.

use quote::quote;

use super::findings::{Findings, Tally};
use super::hygiene::{Separated, separate_contexts};
use super::scan::{Reading, Scanner};
use super::substitute::Position;
use super::variables::Locals;
use super::{Base, Exposed, Linked, Linker, Need, Part};
use crate::bundle::load::{ItemId, ItemKind, Mode, Program, with_attributes};
use crate::bundle::syntax::macros::Budget;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Look, Span, generated};

const CONSTANT_OR_VARIABLE: &str = "a pattern here may name a constant, or a variable that would clash with a macro's; give the variable another name, or the constant its path";
const MAY_CLASH: &str = "a macro has to be expanded here, and its variables may clash with its caller's; give them other names";

pub fn link(program: &mut Program<'_>, linker: &mut Linker, id: ItemId, part: Part) -> Linked {
    let mut exposed = linker.exposed.clone();
    loop {
        let (mut linked, hidden) = scan(program, linker, id, part, &exposed);
        let known = exposed.len();
        exposed.extend(&hidden);
        if exposed.len() == known {
            linked.needs.extend(
                hidden
                    .first()
                    .map(|&position| Need::Error(Span::at(position), MAY_CLASH)),
            );
            return linked;
        }
    }
}

/// The item as it is printed, and the places in its calls that hygiene would have to change.
fn scan(
    program: &mut Program<'_>,
    linker: &mut Linker,
    id: ItemId,
    part: Part,
    exposed: &Exposed,
) -> (Linked, Vec<u32>) {
    let item = &program[id];
    let (place, parent, origin, form) = (item.place, item.parent, item.origin, item.form());
    let condition = item.condition.clone();
    let (attributes, mut tokens) = (with_attributes(&item.attributes, &[]), item.tokens.clone());
    if part == Part::Signature {
        tokens.pop();
    }
    let calls = std::iter::successors(origin, |&call| program[call].origin);
    let written = calls
        .map(|call| program[call].span)
        .find(|span| span.context == 0);
    let call = written.map(|span| (span, 0));
    let self_type = match parent.filter(|&parent| program[parent].is(Form::Impl)) {
        Some(parent) => linker.header(program, parent).base.clone(),
        None if matches!(form, Some(Form::Struct | Form::Enum)) => Base::Local(vec![id]),
        None => Base::Foreign,
    };
    let mut scanner = Scanner {
        program,
        linker,
        exposed,
        place,
        locals: Locals::new(id, self_type),
        findings: Findings::default(),
        tally: Tally::default(),
        call,
        is_runaway: false,
        condition,
        reading: Reading::Code,
        position: Position::Item,
        budget: Budget::default(),
        is_rereading: false,
        is_grouped: false,
    };
    let mut settler = scanner.program.settler(place.krate);
    // Apart, since these attributes are known to be no macros.
    tokens = [attributes, tokens]
        .map(|part| settler.settle(&part, Mode::Code))
        .concat();
    let is_settled = settler.changed || (origin.is_some() && scanner.exposes(&tokens));
    match scanner.program[id].kind.clone() {
        ItemKind::Import(_) => scanner.references().need_import(id),
        ItemKind::Call(call) => call.needs.iter().for_each(|used| scanner.need_macro(used)),
        ItemKind::Plain(_) | ItemKind::Opaque => tokens = scanner.item(&tokens, form),
        _ => {}
    }
    if part == Part::Signature {
        tokens.extend(generated(quote!({ unreachable!() })));
    }
    let Scanner {
        mut findings,
        tally,
        ..
    } = scanner;
    let (mut is_renamed, mut hidden) = (false, Vec::new());
    let has_code = !matches!(form, Some(Form::Impl | Form::Trait | Form::Foreign));
    if has_code && (tally.changes > 0 || origin.is_some()) {
        let is_an_item = |name| program.tree.has_name(name);
        match separate_contexts(
            &tokens,
            &findings.calls,
            &program.contexts,
            &findings.meanings,
            program.sources.map(),
            is_an_item,
        ) {
            Separated::Already => {}
            Separated::Renamed(renamed) => (tokens, is_renamed) = (renamed, true),
            Separated::InCalls(places) => hidden = places,
            Separated::Unreadable => findings.refuse(program[id].span, MAY_CLASH),
            Separated::Pinned => findings.refuse(program[id].span, CONSTANT_OR_VARIABLE),
        }
    }
    let linked = Linked {
        is_changed: is_settled || tally.changes > 0,
        is_renamed,
        shows_spacing: tally.spacings > 0,
        weight: tokens.weight(),
        tokens,
        needs: findings.needs,
        impls: findings.impls,
        calls: findings.calls,
    };
    (linked, hidden)
}

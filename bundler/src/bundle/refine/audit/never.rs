//! Finds the types that nothing decides but code which diverges, as in `call(|| panic!())`.
//!
//! Such a type is `()` before edition 2024 and `!` since, for a whole crate. Code that compiles
//! with both can tell them apart only by asking about the type itself.

use anyhow::Result;

use super::{Finding, visit_tokens};
use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::{ItemId, Program};
use crate::bundle::rustc::Compiler;
use crate::bundle::syntax::Look;
use crate::bundle::syntax::standard::is_standard;
use crate::support::Edition::E2024;

#[rustfmt::skip]
const ASKING_ABOUT_TYPES: &[&str] = &[
    "Any", "Layout", "TypeId", "align_of", "align_of_val", "size_of", "size_of_val", "type_id",
];

/// The generic arguments that the bundle's edition would change, in a project that could see it.
pub fn changed_types(
    program: &Program<'_>,
    compiler: &Compiler,
    unit: &Unit,
) -> Result<Vec<Finding>> {
    let edition = |item: ItemId| program.graph[program[item].place.krate].edition;
    let crosses = |item| (edition(item) < E2024) != (program.edition < E2024);
    let (mut asks, mut asks_values, mut is_mixed) = (false, false, false);
    visit_tokens(unit, |item, tokens, at| {
        if let Some(item) = item.filter(|&item| program.is_the_projects(item)) {
            let word = tokens[at].text();
            asks |= ASKING_ABOUT_TYPES.contains(&word)
                && (word.ends_with("_val") || tokens.is(at + 1, "as") || is_generic(program, item));
            // A projection from `fn() -> !` can give `!` an impl of its own.
            asks |= tokens.is(at, "->") && tokens.is(at + 1, "!") && tokens.is(at + 2, "as");
            asks_values |= word == "Any";
            is_mixed |= crosses(item);
        }
    });
    if !((asks || asks_values) && is_mixed) {
        return Ok(Vec::new());
    }
    let located = Located::new(unit);
    let mir = compiler.ask_all(&located.text, |each| each.mir_with_never(&located.text))?;
    let mir: String = mir.into_iter().flatten().collect();
    let diverging: Vec<_> = mir.lines().filter_map(diverging_closure).collect();
    let finding = |statement: &str| {
        let (code, place) = statement.rsplit_once(" at main.rs:")?;
        let code = &(diverging.iter()).fold(code.to_owned(), |code, name| code.replace(name, "!"));
        let line = place.split(':').next()?.parse().ok()?;
        let item = located.item_on_line(line)?;
        (passes_never(code, asks_values) && crosses(item) && program.is_the_projects(item)).then(|| {
            let message = format!(
                "a call here leaves a type to code that never returns, and edition {} chooses another for it than the bundle's, {}; write the type, as in `f::<()>`",
                edition(item), program.edition
            );
            (program[item].span, message)
        })
    };
    Ok(mir.lines().filter_map(finding).collect())
}

/// The type of the closure that starts on this line of MIR, if it returns `!`. Whoever gets the one
/// can ask about the other.
fn diverging_closure(line: &str) -> Option<&str> {
    let signature = line.strip_prefix("fn ")?.strip_suffix("-> ! {")?;
    let name = &signature[signature.find("{closure@")?..];
    Some(&name[..=name.find('}')?])
}

/// Whether a statement of MIR gives `!` as a generic argument to something that may ask about it.
/// If the project `asks_values`, as through `Any`, any value may; a `Result` is how `?` and `catch_unwind` diverge.
fn passes_never(statement: &str, asks_values: bool) -> bool {
    let value = statement.split_once(" = ").unwrap_or_default().1;
    let callee = ["(const ", "(copy ", "(move ", "\""]
        .iter()
        .fold(value, |text, argument| {
            text.split(argument).next().unwrap_or(text)
        });
    let callee = callee.trim_start_matches("const ");
    let asks = ["std::alloc::", "std::any::", "std::mem::"]
        .iter()
        .any(|module| callee.starts_with(module));
    (callee.starts_with('<') || callee.contains("::<"))
        && callee.replace("-> !", "").contains('!')
        && (asks
            || (asks_values && !callee.contains("::Result"))
            || !is_standard(callee.trim_start_matches('<')))
}

/// Whether `item`, its impl or an item in it may have generic parameters, through which a type of its caller's can come.
fn is_generic(program: &Program<'_>, item: ItemId) -> bool {
    let own = [Some(item), program[item].parent].into_iter().flatten();
    own.map(|item| &program[item].tokens).any(|tokens| {
        tokens.iter().any(|token| {
            token.is_any(&["<", "trait"])
                || token
                    .contents()
                    .is_some_and(|body| body.any_nested(&|inner| inner.is_any(&["fn", "impl"])))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::passes_never;

    #[test]
    fn only_code_that_may_ask_about_the_type_counts() {
        for (value, counts) in [
            ("algo::size::<!>()", true),
            ("<algo::Slot<!> as std::default::Default>::default()", true),
            (
                "std::mem::size_of_val::<std::option::Option<!>>(copy _1)",
                true,
            ),
            (
                "<std::result::Result<!, ()> as std::ops::Try>::branch(copy _2)",
                false,
            ),
            ("algo::keep::<fn() -> !>(const \"hi!\")", false),
            ("copy (_1.0: !)", false),
            ("algo::put::<char>(const '!')", false),
            (
                "std::result::Result::<!, std::boxed::Box<dyn std::any::Any>>::unwrap(move _2)",
                false,
            ),
        ] {
            assert_eq!(
                passes_never(&format!("_3 = {value};"), false),
                counts,
                "{value}"
            );
        }
    }
}

//! Where the value of an expression goes, as far as the code around it tells.

use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Site, Symbol, Token, bound_names, standard, string_value, visit_sites,
};

/// Methods of std that do nothing with a place or a text but give a part or a copy of it.
#[rustfmt::skip]
const PASSING_METHODS: &[&str] = &[
    "as_str", "clone", "column", "file", "into", "join", "line", "location", "replace",
    "to_owned", "to_string", "trim", "unwrap", "unwrap_or",
];

#[derive(PartialEq, Eq, Hash)]
pub enum Fate {
    Unseen,
    /// As this says, unless the program has its own meaning for std's name.
    Unless(Symbol, Box<Fate>),
    /// Likewise for a method of std's types, which only a trait can take over.
    Through(Symbol, Box<Fate>),
    Panic,
    Variables(Vec<Symbol>),
    /// To the stream in this variable.
    Stream(Symbol),
    /// To the callers of the function that it is in.
    Returned,
    /// To the function of this name, after this segment of a path, as the parameter of this number.
    Argument(Option<Symbol>, Symbol, usize),
    Shown,
}

/// Where the hook in `set_hook`'s arguments takes its parameter.
pub fn hook_fate(arguments: &Token) -> Fate {
    let mut fate = Fate::Shown;
    visit_sites(std::slice::from_ref(arguments), |site| {
        let is_boxed = |outer: Site<'_>| {
            outer.shape() == Shape::Parentheses
                || (outer.shape() == Shape::Call
                    && outer.part(0).and_then(Site::name) == Some("new"))
        };
        if site.is_part()
            || !site
                .ancestors()
                .skip(1)
                .all(|outer| outer.shape() == Shape::Statement || is_boxed(outer))
        {
            return;
        }
        match (site.shape(), site.part(0), site.tokens()) {
            (Shape::Closure, Some(pattern), _) => fate = into_patterns([pattern.tokens()]),
            (Shape::Path, _, [name]) => fate = Fate::Argument(Some("self"), name.text(), 0),
            _ => {}
        }
    });
    fate
}

/// That of a value which these patterns take. One that tests it lets it decide what runs.
fn into_patterns<'t>(patterns: impl IntoIterator<Item = &'t [Token]>) -> Fate {
    let tests = |token: &Token| match token.kind {
        Kind::Ident(name) => {
            name.starts_with(char::is_uppercase) && !matches!(name, "None" | "Some")
        }
        _ => {
            matches!(
                token.kind,
                Kind::Literal(_) | Kind::Group(Delimiter::Bracket, _)
            ) || token.is_any(&["::", "@"])
        }
    };
    let mut names = Vec::new();
    for pattern in patterns {
        let untyped = pattern
            .split(|token| token.is(":"))
            .next()
            .unwrap_or(pattern);
        if untyped.any_nested(&tests) {
            return Fate::Shown;
        }
        names.extend(
            bound_names(pattern)
                .iter()
                .map(|name| name.text())
                .filter(|&name| name != "None"),
        );
    }
    Fate::Variables(names)
}

pub fn fate(value: Site<'_>) -> Fate {
    let Some(parent) = value.parent() else {
        return Fate::Shown;
    };
    let name = parent.name().unwrap_or_default();
    let number = || value.siblings().take_while(|&own| own != value).count();
    match parent.shape() {
        _ if value.follows(";") && parent.shape() == Shape::Array => Fate::Shown,
        Shape::Unary("&" | "*")
        | Shape::Cast
        | Shape::Parentheses
        | Shape::Array
        | Shape::Fragment => fate(parent),
        // A named argument of a formatting macro.
        Shape::Assign
            if parent.parent().is_some_and(|call| {
                call.shape() == Shape::Macro
                    && call.name().and_then(standard::format_string).is_some()
            }) =>
        {
            fate(parent)
        }
        Shape::Statement if !value.may_be_tail() => Fate::Unseen,
        Shape::Statement => match parent.parent() {
            Some(block) if block.shape() == Shape::Block => fate(block),
            Some(body) if body.parent().is_some_and(is_the_function) => Fate::Returned,
            _ => Fate::Shown,
        },
        Shape::Local | Shape::Let => into_patterns(parent.part(0).map(Site::tokens)),
        Shape::Match if value.is_part() => {
            let arms = parent.inside();
            match arms.contents() {
                Some(_) => {
                    into_patterns(arms.roots().filter_map(|arm| Some(arm.part(0)?.tokens())))
                }
                None => Fate::Shown,
            }
        }
        Shape::MethodCall if value.is_part() => match name {
            // [`Flow::reads_payloads`] answers for these.
            "payload" | "payload_as_str" => Fate::Through(name, Box::new(Fate::Unseen)),
            "map"
                if is_location(value)
                    && let Some(closure) = parent
                        .inside()
                        .roots()
                        .next()
                        .filter(|it| it.shape() == Shape::Closure) =>
            {
                Fate::Through(
                    name,
                    Box::new(into_patterns(
                        closure.part(0).map(|pattern| pattern.tokens()),
                    )),
                )
            }
            // How many parts there are may differ too, but there is always one.
            "split" | "rsplit" => match parent.parent().filter(|_| parent.is_part()) {
                Some(call)
                    if call.shape() == Shape::MethodCall
                        && let Some(end @ ("next" | "next_back" | "last")) = call.name() =>
                {
                    Fate::Through(name, Box::new(Fate::Through(end, Box::new(fate(call)))))
                }
                _ => Fate::Shown,
            },
            _ if PASSING_METHODS.contains(&name) => Fate::Through(name, Box::new(fate(parent))),
            _ => Fate::Shown,
        },
        Shape::Closure
            if let Some(call) = parent.parent()
                && call.shape() == Shape::MethodCall
                && call.name() == Some("map")
                && call.part(0).is_some_and(is_location) =>
        {
            Fate::Through("map", Box::new(fate(call)))
        }
        Shape::MethodCall => match name {
            "expect" | "expect_err" => Fate::Unless(name, Box::new(Fate::Panic)),
            _ => Fate::Shown,
        },
        // A cfg may take an earlier argument away.
        Shape::Call if value.siblings().any(|own| own.tokens().is(0, "#")) => Fate::Shown,
        Shape::Call if !value.is_part() => match parent.part(0).map(Site::tokens) {
            Some([name]) if name.ident().is_some() => Fate::Argument(None, name.text(), number()),
            Some([.., owner, colons, name]) if colons.is("::") && owner.is_segment() => {
                Fate::Argument(Some(owner.text()), name.text(), number())
            }
            _ => Fate::Shown,
        },
        Shape::Macro => match name {
            "concat" | "dbg" | "format" | "format_args" => fate(parent),
            // A width or a precision goes to the `fmt` of another argument.
            _ if value.siblings().any(|own| has_counts(own.last())) => Fate::Shown,
            "eprint" | "eprintln" => Fate::Unless(name, Box::new(Fate::Unseen)),
            "write" | "writeln" => value.siblings().next().map_or(Fate::Shown, written_to),
            "print" | "println" => Fate::Shown,
            _ if standard::format_string(name).is_some_and(|at| at <= number()) => Fate::Panic,
            _ => Fate::Shown,
        },
        _ => Fate::Shown,
    }
}

fn has_counts(format: &Token) -> bool {
    string_value(format).is_some_and(|text| text.contains("$}") || text.contains(".*}"))
}

fn is_the_function(item: Site<'_>) -> bool {
    item.shape() == Shape::Item && item.parent().is_none()
}

fn is_location(value: Site<'_>) -> bool {
    value.shape() == Shape::MethodCall && value.name() == Some("location")
}

/// That of what is written to `stream`.
fn written_to(stream: Site<'_>) -> Fate {
    let fate = match (stream.shape(), stream.tokens()) {
        (Shape::Path, [name]) => Fate::Stream(name.text()),
        (Shape::Unary("&"), _) => return stream.part(0).map_or(Fate::Shown, written_to),
        _ if makes_stderr(stream) => Fate::Unseen,
        _ => Fate::Shown,
    };
    Fate::Unless("stderr", Box::new(fate))
}

pub fn makes_stderr(stream: Site<'_>) -> bool {
    let inner = stream.part(0);
    match stream.shape() {
        Shape::Call => inner.and_then(Site::name) == Some("stderr"),
        Shape::MethodCall => stream.name() == Some("lock") && inner.is_some_and(makes_stderr),
        _ => false,
    }
}

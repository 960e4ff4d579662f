//! Formats items with prettyplease.
//!
//! prettyplease respaces what a macro reads, which can change its tokens, and indenting would alter
//! strings that span lines. So both are masked while it works, and put back as they were written.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use rustc_hash::FxHashSet;

use crate::bundle::emit::{Node, Unit};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    COMPARISONS, Delimiter, INDENT, Kind, Look, Site, Symbol, Token, indented, intern, lex,
    plain_text, visit_sites,
};
use crate::support::Edition;

const MASK: &str = "_mask";

/// The width that a mask pretends to have at most, so that lines break about where they should.
const MASK_WIDTH: usize = 60;

pub struct Pretty {
    /// Names of std's macros that the bundle gives another meaning.
    redefined: FxHashSet<Symbol>,
}

impl Pretty {
    pub fn for_unit(unit: &Unit) -> Self {
        fn search(tokens: &[Token], found: &mut FxHashSet<Symbol>) {
            for (at, token) in tokens.iter().enumerate() {
                match token.kind {
                    Kind::Group(_, ref inner) => search(inner, found),
                    Kind::Ident(name)
                        if tokens.is(at.wrapping_sub(1), "as")
                            || tokens.macro_rules(at.wrapping_sub(2)).is_some() =>
                    {
                        found.insert(name);
                    }
                    _ => {}
                }
            }
        }
        let mut redefined = FxHashSet::default();
        unit.visit(|node| search(&node.head, &mut redefined));
        Self { redefined }
    }

    /// A module is not indented, just as its own file is not. That spares a fifth of the bytes.
    pub fn nodes(&self, nodes: &[Node]) -> String {
        self.nodes_indented(nodes, INDENT)
    }

    /// A library is indented by tabs, which spares a tenth more.
    pub fn library(&self, node: &Node) -> String {
        self.nodes_indented(std::slice::from_ref(node), "\t")
    }

    fn nodes_indented(&self, nodes: &[Node], indent: &str) -> String {
        let mut text = String::new();
        let mut was_import = None;
        for node in nodes {
            let is_import = node.body.is_none()
                && node.head.iter().any(|token| token.is("use"))
                && node.head.is(node.head.len() - 1, ";");
            if was_import.is_some_and(|was_import| !(was_import && is_import)) {
                text.push('\n');
            }
            was_import = Some(is_import);
            match &node.body {
                Some(body) if node.is_module && !body.is_empty() => {
                    let empty = self.item(&node.emptied().tokens(), "");
                    let opening = empty.trim_end().strip_suffix('}').unwrap_or(&empty);
                    let name = node.head.last().map_or("", Token::text);
                    text.push_str(&format!(
                        "{opening}\n{}}} // mod {name}\n",
                        self.nodes_indented(body, indent)
                    ));
                }
                _ => {
                    let tokens = node.tokens();
                    let item = self.item(&tokens, "");
                    // The lines of a string are not the formatter's.
                    match tokens.any_nested(&|token| token.text().contains('\n')) {
                        true => text.push_str(&item),
                        false => text.extend(item.lines().map(|line| reindented(line, indent))),
                    }
                }
            }
        }
        text
    }

    pub fn item(&self, tokens: &[Token], margin: &str) -> String {
        let mut masks = Masks {
            prefix: MASK.to_owned(),
            hidden: Vec::new(),
        };
        while tokens.any_nested(&|token| token.text().contains(&masks.prefix)) {
            masks.prefix.push('_');
        }
        let masked = self.mask(tokens, &mut masks);
        let formatted = format(&masked).and_then(|text| masks.restore(&text, margin));
        formatted.unwrap_or_else(|| format!("{margin}{}\n", indented(tokens, margin)))
    }

    fn mask(&self, tokens: &[Token], masks: &mut Masks) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let is_formatted = |name| {
                standard::is_like_function(name)
                    && !self.redefined.contains(name)
                    && !tokens[at + 2].verbatim
                    && !shows_a_call(name, &tokens[at + 2])
                    && tokens.inside(at + 2, Delimiter::Brace).is_none()
            };
            let length = match tokens.macro_call(at) {
                Some((name, _)) if !is_formatted(name) => 3,
                _ if tokens.macro_rules(at).is_some() => 4,
                _ => 1,
            };
            match &token.kind {
                _ if length > 1 => {
                    let name =
                        token.with_kind(Kind::Ident(intern(&masks.hide(&tokens[at..at + length]))));
                    output.extend([
                        Token {
                            verbatim: false,
                            ..name
                        },
                        tokens[at + 1].clone(),
                        tokens[at + length - 1].with_contents([]),
                    ]);
                }
                Kind::Literal(text) if text.contains('\n') => output.push(token.with_kind(
                    Kind::Literal(intern(&format!("\"{}\"", masks.hide(&tokens[at..=at])))),
                )),
                Kind::Group(_, inner) => output.push(token.with_contents(self.mask(inner, masks))),
                _ => output.push(token.clone()),
            }
            at += length;
        }
        output
    }
}

/// Whether a macro's message quotes the input of a call in `arguments`, token by token.
fn shows_a_call(name: &str, arguments: &Token) -> bool {
    let has_call = |tokens: &[Token]| (0..tokens.len()).any(|at| tokens.macro_call(at).is_some());
    matches!(name, "assert" | "debug_assert")
        && std::slice::from_ref(arguments)
            .any_nested(&|token| token.contents().is_some_and(|inner| has_call(inner)))
}

fn reindented(line: &str, indent: &str) -> String {
    let code = line.trim_start_matches(INDENT);
    let depth = (line.len() - code.len()) / INDENT.len();
    format!("{}{code}\n", indent.repeat(depth))
}

struct Masks {
    prefix: String,
    hidden: Vec<Vec<Token>>,
}

impl Masks {
    fn hide(&mut self, tokens: &[Token]) -> String {
        let width = plain_text(tokens)
            .lines()
            .next()
            .map_or(0, str::len)
            .saturating_sub("!()".len())
            .min(MASK_WIDTH);
        self.hidden.push(tokens.to_vec());
        format!(
            "{:_<width$}",
            format!("{}{}", self.prefix, self.hidden.len() - 1)
        )
    }

    /// `text` with a margin, and with what each mask stands for.
    fn restore(&self, text: &str, margin: &str) -> Option<String> {
        let text: String = text
            .lines()
            .map(|line| {
                if line.is_empty() {
                    "\n".to_owned()
                } else {
                    format!("{margin}{line}\n")
                }
            })
            .collect();
        let mut restored = String::new();
        let mut rest = text.as_str();
        for (number, hidden) in self.hidden.iter().enumerate() {
            let start = rest.find(&format!("{}{number}", self.prefix))?;
            let is_literal = hidden.len() == 1;
            let end = start
                + rest[start..].find(if is_literal {
                    &['"'][..]
                } else {
                    &[')', ']', '}']
                })?
                + 1;
            let offset = text.len() - rest.len() + start;
            let line = &text[text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..];
            restored.push_str(&rest[..start - usize::from(is_literal)]);
            restored.push_str(&indented(
                hidden,
                &line[..line.len() - line.trim_start().len()],
            ));
            rest = &rest[end..];
        }
        Some(restored + rest)
    }
}

/// `None` for syntax that syn cannot read or prettyplease cannot print in full.
fn format(tokens: &[Token]) -> Option<String> {
    let file = syn::parse_file(&plain_text(tokens)).ok()?;
    let text = quietly(|| prettyplease::unparse(&file))?;
    let (mut before, mut after) = (Vec::new(), Vec::new());
    words(tokens, &mut before);
    words(&lex(&text, 0, Edition::E2021).ok()?, &mut after);
    if before != after && !has_telling_semicolon(tokens) {
        before.retain(|&word| word != ";");
        after.retain(|&word| word != ";");
    }
    (before == after).then_some(text)
}

/// Whether prettyplease would add or drop a semicolon at a block's end that decides, before edition
/// 2024, how long a temporary lives.
fn has_telling_semicolon(tokens: &[Token]) -> bool {
    let mut is_found = false;
    visit_sites(tokens, |site| {
        let ends =
            |own: &Site<'_>| matches!(own.shape(), Shape::Statement | Shape::Local | Shape::Arm);
        let is_unknown_call = |own: Site<'_>| {
            own.shape() == Shape::Macro && !own.name().is_some_and(standard::takes_code)
        };
        if is_found || !(site.is_temporary() || is_unknown_call(site)) {
            return;
        }
        // The value of a block passes its temporaries on to the statement around it.
        let around = site
            .ancestors()
            .take_while(|own| own.shape() != Shape::Body);
        let is_last = |own: &Site<'_>| {
            own.siblings()
                .rfind(|it| it.part(0).is_some() || it.shape() != Shape::Statement)
                == Some(*own)
        };
        for statement in around.filter(ends).take_while(is_last) {
            let Some((value, block)) = statement.part(0).zip(statement.parent()) else {
                return;
            };
            let is_changed = match value.shape() {
                Shape::If => !value.is_tail() && value.tokens().is(1, "let"),
                Shape::Assign | Shape::Jump(_) => value.is_tail(),
                Shape::Binary(sign) => {
                    value.is_tail() && sign.ends_with('=') && !COMPARISONS.contains(&sign)
                }
                _ => false,
            };
            let may_declare = |own: Site<'_>| {
                own.shape() == Shape::Local || own.part(0).is_some_and(is_unknown_call)
            };
            let has_variables = || statement.siblings().any(may_declare);
            is_found |= is_changed && (block.shape() == Shape::Block || has_variables());
        }
    });
    is_found
}

/// The words, the semicolons and the braces before an attribute, which may need them. A formatter may
/// add or drop any other punctuation.
fn words(tokens: &[Token], found: &mut Vec<Symbol>) {
    for token in tokens {
        match &token.kind {
            Kind::Group(delimiter, inner) => {
                found.extend(
                    (*delimiter == Delimiter::Brace && inner.attribute(0).is_some()).then_some("{"),
                );
                words(inner, found)
            }
            Kind::Punct(";") => found.push(";"),
            Kind::Punct(_) | Kind::Keyword("where") => {}
            _ => found.push(token.text()),
        }
    }
}

/// Runs `work`, turning a panic into `None` without a message.
fn quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                report(info);
            }
        }));
    });
    IS_QUIET.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    result.ok()
}

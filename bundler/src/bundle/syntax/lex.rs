//! Text to tokens.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::trivia::{Comment, comment_length};
use super::{Delimiter, Gap, Kind, Look, Span, Token, attribute, identifier, intern};
use crate::support::Edition;

/// How deeply brackets may nest. Later stages recurse once a level, and so does rustc.
const NESTING_LIMIT: usize = 512;

/// Every operator, the longer ones first.
pub const OPERATORS: &[&str] = &[
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..", "<-", ",", ";", ".", ":", "=", "<", ">",
    "&", "!", "#", "$", "+", "-", "*", "/", "%", "^", "|", "?", "@", "~",
];

#[derive(Debug)]
pub struct LexError {
    pub offset: usize,
    pub message: String,
    /// The text may be Rust, but is more than the later stages can take.
    pub is_past_limit: bool,
}

/// Whether `word` is reserved in `edition`.
pub fn is_keyword(word: &str, edition: Edition) -> bool {
    match word {
        "_" | "as" | "break" | "const" | "continue" | "crate" | "else" | "enum" | "extern"
        | "false" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "match" | "mod"
        | "move" | "mut" | "pub" | "ref" | "return" | "self" | "Self" | "static" | "struct"
        | "super" | "trait" | "true" | "type" | "unsafe" | "use" | "where" | "while"
        | "abstract" | "become" | "box" | "do" | "final" | "macro" | "override" | "priv"
        | "typeof" | "unsized" | "virtual" | "yield" => true,
        "async" | "await" | "dyn" | "try" => edition >= Edition::E2018,
        "gen" => edition >= Edition::E2024,
        _ => false,
    }
}

/// Splits `text`, whose first byte has position `start` (0 gives tokens no position). Doc comments
/// are dropped, except in a macro's input, where they are tokens that a rule may ask for.
pub fn lex(text: &str, start: u32, edition: Edition) -> Result<Vec<Token>, LexError> {
    split(text, start, edition, false)
}

/// Like [`lex`], with every doc comment as an attribute, which a procedural macro may read.
pub fn lex_with_docs(text: &str, start: u32, edition: Edition) -> Result<Vec<Token>, LexError> {
    split(text, start, edition, true)
}

fn split(
    text: &str,
    start: u32,
    edition: Edition,
    keeps_docs: bool,
) -> Result<Vec<Token>, LexError> {
    let mut lexer = Lexer {
        text,
        at: shebang_length(text),
        start,
        // `gen` has no use as a keyword yet, so it is escaped on printing instead.
        edition: edition.min(Edition::E2021),
        keeps_docs,
        gap: Gap::None,
        tokens: Vec::new(),
        open: Vec::new(),
    };
    while lexer.at < text.len() {
        lexer.step()?;
    }
    match lexer.open.last() {
        Some(open) => Err(error(open.offset, "this bracket is never closed")),
        None => Ok(lexer.tokens),
    }
}

pub fn shebang_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("#!") else {
        return 0;
    };
    let rest = rest.trim_start();
    if rest.starts_with('[') || rest.starts_with("//") || rest.starts_with("/*") {
        return 0;
    }
    text.find('\n').unwrap_or(text.len())
}

fn error(offset: usize, message: &str) -> LexError {
    LexError {
        offset,
        message: message.to_owned(),
        is_past_limit: false,
    }
}

struct Open {
    delimiter: Delimiter,
    offset: usize,
    gap: Gap,
    /// Where the group's contents start in `Lexer::tokens`.
    first: usize,
    within: Within,
}

/// What a bracket is part of, as far as that decides about doc comments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Code,
    /// A macro's input, or the output of a rule.
    Macro,
    /// Between the rules of a `macro_rules!`.
    Rules,
    Matcher,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    start: u32,
    edition: Edition,
    keeps_docs: bool,
    gap: Gap,
    /// The finished tokens of all open groups, outermost first.
    tokens: Vec<Token>,
    open: Vec<Open>,
}

impl Lexer<'_> {
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn within(&self) -> Within {
        self.open.last().map_or(Within::Code, |open| open.within)
    }

    fn step(&mut self) -> Result<(), LexError> {
        match (self.byte(self.at), self.byte(self.at + 1)) {
            (b' ' | b'\t' | b'\r' | 0x0b | 0x0c, _) => self.skip(self.at + 1, Gap::Space),
            (b'\n', _) => self.skip(self.at + 1, Gap::Line),
            (b'/', b'/' | b'*') => self.comment()?,
            (b'(', _) => self.open(Delimiter::Paren)?,
            (b'[', _) => self.open(Delimiter::Bracket)?,
            (b'{', _) => self.open(Delimiter::Brace)?,
            (b')', _) => self.close(Delimiter::Paren)?,
            (b']', _) => self.close(Delimiter::Bracket)?,
            (b'}', _) => self.close(Delimiter::Brace)?,
            (b'0'..=b'9', _) => self.literal(self.number_end()),
            (b'"', _) => self.literal(self.quoted_end(self.at)?),
            (b'\'', _) => self.lifetime_or_char()?,
            (b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., _) => self.word()?,
            _ => self.operator()?,
        }
        Ok(())
    }

    fn skip(&mut self, end: usize, gap: Gap) {
        self.at = end;
        while self.byte(self.at) == b' ' {
            self.at += 1;
        }
        self.gap = self.gap.max(gap);
    }

    fn span(&self, offset: usize) -> Span {
        let position = if self.start == 0 {
            0
        } else {
            self.start + offset as u32
        };
        Span {
            position,
            ..Span::default()
        }
    }

    fn push(&mut self, kind: Kind, end: usize, verbatim: bool) {
        self.tokens.push(Token {
            kind,
            span: self.span(self.at),
            gap: self.gap,
            verbatim,
        });
        self.at = end;
        self.gap = Gap::None;
    }

    fn comment(&mut self) -> Result<(), LexError> {
        let rest = &self.text[self.at..];
        let length =
            comment_length(rest).ok_or_else(|| error(self.at, "this comment is never closed"))?;
        let comment = Comment {
            space: "",
            text: &rest[..length],
        };
        let is_inner = comment.is_inner_doc();
        let is_kept = match self.within() {
            Within::Code => self.keeps_docs,
            Within::Macro => true,
            // Another macro's input has its documentation as tokens before any rule is read.
            Within::Rules | Within::Matcher => (self.open.iter())
                .find(|open| !matches!(open.within, Within::Code))
                .is_some_and(|open| matches!(open.within, Within::Macro)),
        };
        if is_kept && (is_inner || comment.is_outer_doc()) {
            let words = &rest[3..length - if comment.is_line() { 0 } else { 2 }];
            let meta = [
                Token::ident_named("doc"),
                Token::punct("="),
                Token::string(words),
            ];
            let [hash, brackets] = attribute(meta);
            self.tokens.push(hash);
            self.tokens.extend(is_inner.then(|| Token::punct("!")));
            self.tokens.push(brackets);
        }
        self.skip(self.at + length, Gap::Space);
        Ok(())
    }

    fn open(&mut self, delimiter: Delimiter) -> Result<(), LexError> {
        if self.open.len() == NESTING_LIMIT {
            let message = format!("brackets nest more than {NESTING_LIMIT} deep");
            return Err(LexError {
                is_past_limit: true,
                ..error(self.at, &message)
            });
        }
        let first = self.tokens.len();
        let before = &self.tokens[self.open.last().map_or(0, |open| open.first)..];
        let name = |back: usize| before.ident(before.len().wrapping_sub(back));
        let is = |back: usize, text| before.is(before.len().wrapping_sub(back), text);
        let bang = 2 + usize::from(is(2, "$"));
        let within = match self.within() {
            Within::Rules if is(1, "=>") => Within::Macro,
            Within::Rules | Within::Matcher => Within::Matcher,
            _ if is(bang, "!") && name(bang + 1) == Some("macro_rules") => Within::Rules,
            _ if is(1, "!") && name(2).is_some() => Within::Macro,
            outer => outer,
        };
        self.open.push(Open {
            delimiter,
            offset: self.at,
            gap: self.gap,
            first,
            within,
        });
        self.at += 1;
        self.gap = Gap::None;
        Ok(())
    }

    fn close(&mut self, delimiter: Delimiter) -> Result<(), LexError> {
        let Some(open) = self.open.pop().filter(|open| open.delimiter == delimiter) else {
            return Err(error(self.at, "this bracket closes nothing"));
        };
        let end = self.at + 1;
        let contents = self.tokens.drain(open.first..).collect();
        (self.at, self.gap) = (open.offset, open.gap);
        self.push(Kind::Group(delimiter, contents), end, false);
        Ok(())
    }

    fn operator(&mut self) -> Result<(), LexError> {
        let rest = &self.text.as_bytes()[self.at..];
        let may_continue = b":<>=&|.-".contains(&self.byte(self.at + 1));
        let singles = OPERATORS.len() - 21;
        let candidates = if may_continue {
            OPERATORS
        } else {
            &OPERATORS[singles..]
        };
        let matches =
            |text: &&&str| text.as_bytes()[0] == rest[0] && rest.starts_with(text.as_bytes());
        let Some(&text) = candidates.iter().find(matches) else {
            return Err(error(self.at, "this character cannot start a token"));
        };
        self.push(Kind::Punct(text), self.at + text.len(), false);
        Ok(())
    }

    fn word_end(&self, from: usize) -> usize {
        let mut end = from;
        while self.byte(end).is_ascii_alphanumeric() || self.byte(end) == b'_' {
            end += 1;
        }
        if self.byte(end).is_ascii() {
            return end;
        }
        self.text[end..]
            .find(|letter| !is_xid_continue(letter))
            .map_or(self.text.len(), |more| end + more)
    }

    fn starts_word(&self, at: usize) -> bool {
        self.text
            .get(at..)
            .is_some_and(|rest| rest.starts_with(|letter| letter == '_' || is_xid_start(letter)))
    }

    fn word(&mut self) -> Result<(), LexError> {
        let end = self.word_end(self.at);
        let word = &self.text[self.at..end];
        let has_c_strings = self.edition >= Edition::E2021;
        match (word, self.byte(end)) {
            ("", _) => return self.unicode_space(),
            ("r", b'#') if self.starts_word(end + 1) => {
                let name_end = self.word_end(end + 1);
                self.push(
                    Kind::Ident(identifier(&self.text[end + 1..name_end])),
                    name_end,
                    true,
                );
            }
            ("r" | "br", b'"' | b'#') => self.literal(self.raw_string_end(end)?),
            ("cr", b'"' | b'#') if has_c_strings => self.literal(self.raw_string_end(end)?),
            ("b", b'"' | b'\'') => self.literal(self.quoted_end(end)?),
            ("c", b'"') if has_c_strings => self.literal(self.quoted_end(end)?),
            _ if is_keyword(word, self.edition) || (word == "dyn" && self.bound_follows(end)) => {
                self.push(Kind::Keyword(intern(word)), end, false);
            }
            _ => self.push(Kind::Ident(identifier(word)), end, false),
        }
        Ok(())
    }

    /// In edition 2015, `dyn` is a keyword only before a trait.
    fn bound_follows(&self, end: usize) -> bool {
        let next = self.text.len() - self.text[end..].trim_start().len();
        let word = &self.text[next..self.word_end(next)];
        matches!(self.byte(next), b'$' | b'\'')
            || (matches!(self.byte(next), b'(' | b':') && next > end)
            || (self.starts_word(next) && !matches!(word, "as" | "in"))
    }

    fn unicode_space(&mut self) -> Result<(), LexError> {
        match self.text[self.at..].chars().next() {
            Some(space @ ('\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')) => {
                self.skip(self.at + space.len_utf8(), Gap::Space);
                Ok(())
            }
            _ => Err(error(self.at, "this character cannot start a token")),
        }
    }

    fn lifetime_or_char(&mut self) -> Result<(), LexError> {
        let is_raw = self.text[self.at..].starts_with("'r#") && self.edition >= Edition::E2021;
        let end = self.word_end(self.at + if is_raw { 3 } else { 1 });
        if self.starts_word(self.at + 1) && self.byte(end) != b'\'' {
            self.push(Kind::Lifetime(intern(&self.text[self.at..end])), end, false);
        } else {
            self.literal(self.quoted_end(self.at)?);
        }
        Ok(())
    }

    /// Ends a literal whose body stops at `end`, taking its suffix along.
    fn literal(&mut self, end: usize) {
        let end = if self.starts_word(end) {
            self.word_end(end)
        } else {
            end
        };
        self.push(Kind::Literal(intern(&self.text[self.at..end])), end, false);
    }

    fn quoted_end(&self, quote: usize) -> Result<usize, LexError> {
        let mut at = quote + 1;
        while at < self.text.len() {
            match self.byte(at) {
                b'\\' => at += 2,
                byte if byte == self.byte(quote) => return Ok(at + 1),
                _ => at += 1,
            }
        }
        Err(error(quote, "this literal is never closed"))
    }

    fn raw_string_end(&self, from: usize) -> Result<usize, LexError> {
        let hashes = self.text[from..]
            .bytes()
            .take_while(|&byte| byte == b'#')
            .count();
        let closer = format!("\"{}", "#".repeat(hashes));
        let body = self.text[from + hashes..].strip_prefix('"');
        let length = body.and_then(|body| body.find(&closer));
        let length = length.ok_or_else(|| error(from, "this literal is never closed"))?;
        Ok(from + hashes + 1 + length + closer.len())
    }

    fn number_end(&self) -> usize {
        let digits_end = |mut at: usize| {
            while self.byte(at).is_ascii_digit() || self.byte(at) == b'_' {
                at += 1;
            }
            at
        };
        let mut end = digits_end(self.at);
        let is_fraction =
            self.byte(end) == b'.' && self.byte(end + 1) != b'.' && !self.starts_word(end + 1);
        if is_fraction {
            end = digits_end(end + 1);
        }
        if matches!(self.byte(end), b'e' | b'E') && matches!(self.byte(end + 1), b'+' | b'-') {
            end = digits_end(end + 2);
        }
        end
    }
}

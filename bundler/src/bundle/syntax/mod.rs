//! Rust source as trees of tokens: text in, text out, with no files and no processes.
//!
//! Most of a library is macro bodies, macro arguments and code that is never kept, so the stages
//! work on tokens and leave grammar to syn where it matters. These tokens differ from
//! proc-macro2's in what the stages need: operators are glued as rustc glues them, and each token
//! has a position, a hygiene context and the spacing it was written with.

mod capitals;
pub mod edition;
mod flatten;
mod generated;
mod grammar;
mod lex;
mod lexemes;
mod literal;
mod look;
pub mod macros;
pub mod outline;
mod patterns;
mod plain;
mod sites;
mod source;
mod spacing;
pub mod standard;
mod symbol;
mod temporaries;
mod token;
pub mod tree;
mod trivia;

pub use flatten::{as_statement, flatten, has_fragments};
pub use generated::generated;
pub use grammar::{Syntax, exact_extent, extent};
pub use lex::{OPERATORS, is_keyword, lex, lex_with_docs, shebang_length};
pub use lexemes::{Lexeme, lexemes};
pub use literal::{format_captures, format_text, string_value};
pub use look::{Look, starts_statement};
pub use patterns::bound_names;
pub use plain::{INDENT, indented, plain_text};
pub use sites::{Site, SiteId, rewrite_sites, visit_sites};
pub use source::{SourceFile, SourceMap};
pub use spacing::{Atom, Class, append_minified, atoms, minified, needs_space};
pub use symbol::{Symbol, identifier, intern};
pub use temporaries::{BORROWING_MACROS, COMPARISONS, extends_a_temporary, stored_in};
pub use token::{
    CrateId, Delimiter, Fragment, Gap, Kind, Made, Span, Token, Tokens, attribute, block, call,
    with_commas,
};
pub use trivia::{Comment, Trivia, has_blank_line};

/// The types of the language, which a module of the same name would hide.
pub const PRIMITIVES: &[&str] = &[
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

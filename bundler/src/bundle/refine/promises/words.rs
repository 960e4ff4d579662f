//! The words by which code may use a standard stream or start a thread. There are no types here, so
//! a word that could mean that counts.

use crate::bundle::graph::Origin;
use crate::bundle::load::Promises;
use crate::bundle::syntax::{Delimiter, Kind, Look, Symbol, Token, starts_statement};

pub const STREAMS: Promises = Promises::OWNS_STDIN.with(Promises::OWNS_STDOUT);
pub const PRINT_MACROS: [Symbol; 2] = ["print", "println"];

/// Parts of the paths that lead to a standard stream.
const STREAM_FILES: &[&str] = &["/dev", "/proc", "/fd/", "CONIN$", "CONOUT$"];
const OTHER_FILES: &[&str] = &["/dev/null", "/dev/random", "/dev/urandom"];

/// Parts of the names of the system's functions that use each stream.
const SYSTEM_CALLS: &[(Promises, &[&str])] = &[
    (Promises::OWNS_STDIN, &["read", "scan", "getc", "mmap"]),
    (Promises::OWNS_STDOUT, &["write", "print", "put"]),
];

/// Text without any of these has nothing for [`Uses::add`] to find.
pub const TELLTALES: &[&str] = &[
    "stdin",
    "stdout",
    "print",
    "spawn",
    "exit",
    "Command",
    "from_raw_",
    "extern ",
];

/// What some code may do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub broken: Promises,
    /// It calls std's `print!` or `println!`.
    pub prints: bool,
    /// Together, these may start a program that inherits the streams.
    names_process: bool,
    names_command: bool,
    /// In one item, these may make a file of a descriptor.
    names_file: bool,
    names_transmute: bool,
}

/// The promise that a handle from the function `name` breaks.
pub fn stream_of(name: &str) -> Option<Promises> {
    match name {
        "stdin" => Some(Promises::OWNS_STDIN),
        "stdout" => Some(Promises::OWNS_STDOUT),
        _ => None,
    }
}

impl Uses {
    pub fn merge(&mut self, other: Self) {
        self.breaks(other.broken);
        self.prints |= other.prints;
        self.names_process |= other.names_process;
        self.names_command |= other.names_command;
        if self.names_process && self.names_command {
            self.breaks(STREAMS);
        }
    }

    pub fn breaks(&mut self, promises: Promises) {
        self.broken = self.broken.with(promises);
    }

    /// Adds one item's `tokens`, apart from those that are `excused`.
    pub fn add(&mut self, tokens: &[Token], origin: Origin, excused: &[&Token]) {
        self.walk(tokens, origin, excused);
        if self.names_file && self.names_transmute {
            self.breaks(STREAMS);
        }
        // The import that sends the calls elsewhere would not reach into a module in a body.
        if self.prints && tokens.any_nested(&|token| token.is("mod")) {
            self.breaks(Promises::OWNS_STDOUT);
        }
    }

    /// Adds the declarations in an `extern` block. A published crate's are taken by their names,
    /// since it has them for its own ends, such as random numbers.
    pub fn add_foreign(&mut self, tokens: &[Token], origin: Origin) {
        if origin == Origin::Local {
            return self.breaks(Promises::ALL);
        }
        for name in tokens.iter().filter_map(Token::ident) {
            let name = name.to_lowercase();
            for (stream, parts) in SYSTEM_CALLS {
                if parts.iter().any(|part| name.contains(part)) {
                    self.breaks(*stream);
                }
            }
        }
    }

    fn walk(&mut self, tokens: &[Token], origin: Origin, excused: &[&Token]) {
        for (at, token) in tokens.iter().enumerate() {
            match &token.kind {
                Kind::Ident(_) if excused.iter().any(|&own| std::ptr::eq(own, token)) => {}
                Kind::Ident(word) => self.add_word(word, origin, tokens, at),
                Kind::Literal(text) if may_lead_to_a_stream(text) => self.breaks(STREAMS),
                Kind::Group(delimiter, inner) => {
                    let is_extern = |back| tokens.is(at.wrapping_sub(back), "extern");
                    if *delimiter == Delimiter::Brace && (is_extern(1) || is_extern(2)) {
                        self.add_foreign(inner, origin);
                    }
                    self.walk(inner, origin, excused);
                }
                _ => {}
            }
        }
    }

    fn add_word(&mut self, word: Symbol, origin: Origin, tokens: &[Token], at: usize) {
        let is_local = origin == Origin::Local;
        let is_module = tokens.is(at + 1, "::") && !tokens.is(at + 2, "<");
        match word {
            "process" => self.names_process = true,
            "Command" => self.names_command = true,
            "File" | "OwnedFd" | "BorrowedFd" => self.names_file |= is_local,
            "transmute" => self.names_transmute |= is_local,
            _ if is_module => {}
            "print" | "println" => self.prints |= tokens.is_any(at + 1, &["!", "as"]),
            "from_raw_fd" | "from_raw_handle" | "borrow_raw" => self.breaks(STREAMS),
            "asm" | "global_asm" | "naked_asm" if may_call_system(tokens, at) => {
                self.breaks(Promises::ALL)
            }
            "spawn" if is_joined_at_once(tokens, at) => {}
            "exit" | "ExitProcess" => self.breaks(Promises::NEVER_EXITS),
            "spawn" | "spawn_scoped" | "spawn_unchecked" | "pthread_create" | "CreateThread" => {
                self.breaks(Promises::THREADS_TAKE_TURNS)
            }
            _ => self.breaks(stream_of(word).unwrap_or_default()),
        }
    }
}

fn may_lead_to_a_stream(literal: &str) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| literal.contains(part));
    has_any(STREAM_FILES) && !has_any(OTHER_FILES)
}

/// Whether the assembly at `at` may call the system, or goes by another name.
fn may_call_system(tokens: &[Token], at: usize) -> bool {
    let calls = |token: &Token| {
        ["call", "sys", "int ", "svc"]
            .iter()
            .any(|it| token.text().contains(it))
    };
    tokens.is(at + 1, "as")
        || (tokens.macro_call(at)).is_some_and(|(_, code)| code.any_nested(&calls))
}

/// Whether the `spawn` at `at` is `spawn(..).unwrap().join()`, or that in two statements.
fn is_joined_at_once(tokens: &[Token], at: usize) -> bool {
    let is_call = |at: usize, names: &[&str]| {
        tokens.is(at, ".")
            && tokens
                .ident(at + 1)
                .is_some_and(|name| names.contains(&name))
            && tokens.inside(at + 2, Delimiter::Paren).is_some()
    };
    let mut end = at + 2;
    if is_call(end, &["unwrap", "expect"]) {
        end += 3;
    } else if tokens.is(end, "?") {
        end += 1;
    }
    let start = (0..at).rev().find(|&at| starts_statement(tokens, at));
    let handle = start
        .filter(|&start| tokens.is(start, "let") && tokens.is(start + 2, "="))
        .and_then(|start| tokens.ident(start + 1));
    if handle.is_some() && tokens.is(end, ";") {
        let is_bound = tokens.is(end + 1, "let") && tokens.is(end + 3, "=");
        end += if is_bound { 5 } else { 2 };
        return tokens.ident(end - 1) == handle && is_call(end, &["join"]);
    }
    is_call(end, &["join"])
}

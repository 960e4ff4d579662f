//! Rust's grammar as a table, cut down so that every program compiles and ends.
//!
//! In a rule, `#` and a capital is a hole for that symbol. A digit after it is the least precedence
//! that stands there without parentheses, and a `^` marks the head of an `if`, a `match` or a loop.
//!
//! | Symbol | | Symbol | |
//! |---|---|---|---|
//! | `E` | A `u64` | `P` | A pattern that binds a variable |
//! | `B` | A block that gives a `u64` | `Q` | A pattern that may not match |
//! | `C` | A `bool` | `T` | The type `u64` |
//! | `N` | A value whose drop prints | `F` | The path of a function |
//! | `R` | A reference to one, which a `let` extends | `I` | An item that declares `item()` |
//! | `U` | A `()` | `M`, `V` | An attribute, a visibility |
//! | `S` | A statement | `L`, `X` | A literal, a format's options |
//! | `D` | One without its semicolon | `G` | The condition of an `if` or a `while` |
//! | `W` | A `u64` that depends on the calling crate | | |
//!
//! The other marks are [`super::writer`]'s.

/// When a rule applies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    /// A variable is in scope.
    Variable,
    /// Likewise the mutable `total`.
    Total,
    Label,
    Loop,
    /// No variable hides the function `size`.
    Size,
    Since2024,
    /// A bundle of edition 2018 cannot always keep a newer closure's captures.
    Captures,
}

/// The precedence of what ends a statement by itself, as a block does.
pub const BLOCK: u8 = 10;
pub const POSTFIX: u8 = 9;

use When::*;

/// The symbol, the precedence, the condition and the text.
#[rustfmt::skip]
pub const RULES: &[(char, u8, When, &str)] = &[
    ('E', 9, Always, "base::note(#n)"),
    ('E', 9, Always, "base::Noisy(#n).get()"),
    ('E', 9, Always, "base::Noisy(#n).get()"),
    ('E', 8, Always, "*base::noisy(#n)"),
    ('E', 9, Always, "#L"),
    ('E', 9, Variable, "#u"),
    ('E', 9, Variable, "base::note(#u)"),
    ('E', 9, Variable, "base::Point { #u, ..base::ORIGIN }.sum()"),
    ('E', 9, Size, "size()"),
    ('E', 5, Total, "total + 0"),
    ('E', 3, Always, "#E3 ^ #E4"),
    ('E', 5, Always, "#E5 + #E6"),
    ('E', 5, Always, "#E5 - #E6"),
    ('E', 6, Always, "#E6 * #E7"),
    ('E', 7, Always, "#E7 as #T"),
    ('E', 7, Always, "#C7 as #T"),
    ('E', 8, Always, "!#E8"),
    ('E', 8, Always, "*&#E8"),
    ('E', 8, Always, "*#N8"),
    ('E', 9, Always, "#E9.max(#E)"),
    ('E', 9, Always, "#N9.get()"),
    ('E', 9, Always, "#N9.0"),
    ('E', 9, Always, "(#N, #E).0.0"),
    ('E', 9, Always, "(#E, #E).1"),
    ('E', 9, Always, "(#U, #E).1"),
    ('E', 9, Always, "[#N, #N][1].get()"),
    ('E', 9, Always, "Box::new(#N).get()"),
    ('E', 9, Always, "[#E; 2][#C7 as usize]"),
    ('E', 9, Always, "[#[#M] base::note(#E), #E][0]"),
    ('E', 9, Always, "base::Point { #[#M] n: #E, x: #E, ..base::ORIGIN }.sum()"),
    ('E', 9, Always, "#F(#E)"),
    ('E', 9, Always, "base::read(&#N8, #E)"),
    ('E', 9, Always, "base::take(#N, #E)"),
    ('E', 9, Always, "<#T>::from(#E)"),
    ('E', 9, Always, "(#c|#P1: #T| #+#E#-)(#E)"),
    ('E', 9, Always, "Some(#E).map_or(0, #cmove |#P1| -> u64 { #+#S #E })"),
    ('E', 9, Always, "(#c|| Some(#N9.even()? + #E6))().unwrap_or(1)"),
    ('E', 9, Always, "vec![#E, #E][1]"),
    ('E', 9, Always, "[#E].into_iter().map(base::kind).sum::<u64>()"),
    ('E', 9, Always, "base::text(format!(\"{:?}\", #U))"),
    ('E', 9, Variable, "base::text(format!(\"{#s}{}\", #E))"),
    ('E', 9, Variable, "base::text(stringify!(#u).to_owned())"),
    ('E', 5, Always, "0 + const { #L }"),
    ('E', BLOCK, Always, "#B"),
    ('E', BLOCK, Always, "#B"),
    ('E', BLOCK, Always, "#B"),
    ('E', BLOCK, Always, "#B"),
    ('E', BLOCK, Always, "unsafe { #S #E }"),
    ('E', BLOCK, Always, "#l: { #S #E }"),
    ('E', BLOCK, Always, "#l: loop { #S break #E }"),
    ('E', BLOCK, Always, "if #G^ #+{ #E }#- else { #E }"),
    ('E', BLOCK, Always, "if #G^ #+#B#- else if #G^ #+#B#- else #B"),
    ('E', BLOCK, Always, "match #E^ { #P => #+#E }"),
    ('E', BLOCK, Always, "match #E6^ % 3 { #[#M] #Q => #B #Q if #C => #E, _ => #E }"),
    ('E', BLOCK, Always, "match #N9^.even() { Some(#P) => #+#E, #-None => #E }"),
    ('E', BLOCK, Always, "{ #I #S item() }"),
    ('E', BLOCK, Always, "{ let #v = item(); #+#I #u }"),
    ('E', BLOCK, Always, "{ let width = #E6 % 9; let width = width as usize; base::text(format!(\"{:#X}\", #E)) }"),
    ('E', BLOCK, Always, "{ #jmacro_rules! near#k { () => { #E }; } #S near#k!() }"),
    ('E', BLOCK, Captures, "{ let both = (#E, #N); let first = (move || both.0)(); base::note(first) }"),

    ('B', BLOCK, Always, "{ #E }"),
    ('B', BLOCK, Always, "{ #E }"),
    ('B', BLOCK, Always, "{ #S #E }"),
    ('B', BLOCK, Always, "{ #S #S #E }"),

    ('C', 9, Always, "base::test(#n)"),
    ('C', 9, Always, "base::Noisy(#n).even().is_some()"),
    ('C', 9, Always, "cfg!(feature = \"off\")"),
    ('C', 0, Always, "#C || #C1"),
    ('C', 1, Always, "#C1 && #C2"),
    ('C', 2, Always, "#E3 > #E3"),
    ('C', 2, Always, "#E8 < #E3"),
    ('C', 2, Always, "#N3 == #N3"),
    ('C', 8, Always, "!#C8"),
    ('C', 9, Always, "matches!(#E, #Q)"),
    ('C', 9, Always, "#jmatches!(#N9.even(), Some(#P) if #+#C)"),
    ('C', BLOCK, Always, "{ #C }"),
    ('C', BLOCK, Always, "{ #S #C }"),
    ('C', BLOCK, Always, "match #N^ { _ if #C => #C, _ => #C }"),

    ('G', 9, Always, "#C^"),
    ('G', 9, Always, "let #Q = #E3^"),
    ('G', 9, Always, "let Some(#P) = #N9^.even()"),
    ('G', 9, Since2024, "let Some(#P) = #N9^.even() && #+#C2^"),
    ('G', 9, Since2024, "#C2^ && let Some(#P) = #N9^.even()"),

    ('N', 9, Always, "base::Noisy(#n)"),
    ('N', 9, Always, "base::Noisy(#E)"),
    ('N', 9, Always, "base::noisy(#E)"),
    ('N', 9, Always, "#N9.next()"),
    ('N', 5, Always, "#N5 + #E6"),
    ('N', BLOCK, Always, "{ #S #N }"),
    ('N', BLOCK, Always, "match #E^ { #Q => #N, _ => #N }"),
    ('N', BLOCK, Always, "if #G^ #+{ #N }#- else { #N }"),

    ('R', 8, Always, "&#N8"),
    ('R', BLOCK, Always, "{ #S #R }"),
    ('R', BLOCK, Always, "if #G^ #+{ #R }#- else { #R }"),

    ('U', 9, Always, "drop(base::note(#n))"),
    ('U', 9, Always, "drop(#N)"),
    ('U', 9, Always, "print!(\"{} \", #E)"),
    ('U', 9, Always, "assert!(#C || true)"),
    ('U', 0, Total, "total = #n"),
    ('U', 0, Total, "total = #E"),
    ('U', 0, Total, "total += #E"),
    ('U', 0, Always, "(_, _) = (#N, #E)"),
    ('U', BLOCK, Always, "{ #S }"),
    ('U', BLOCK, Always, "if #G^ #+{ #S }"),
    ('U', BLOCK, Always, "if #G^ #+{ #U }#- else { #U }"),
    ('U', BLOCK, Always, "for #P in [#E, #E].iter().copied() #+#o{ #S #S }"),
    ('U', BLOCK, Always, "for _ in 0..#E9^ % 3 #o{ #S }"),
    ('U', BLOCK, Always, "match #E^ { #Q => #U, _ => { #S } }"),
    ('U', BLOCK, Always, "{ let mut round = 0; #jwhile { round += 1; round < 3 } && #C2^ #o{ #S #S } }"),
    ('U', BLOCK, Always, "{ let mut round = 0; #jwhile #G^ #+#o{ round += 1; if round > 2 { break } #S } }"),
    ('U', BLOCK, Label, "if #G^ #+{ break #b #E }"),
    ('U', BLOCK, Loop, "if #G^ { continue }"),
    ('U', BLOCK, Loop, "if #G^ #+{ #U }#- else { break }"),

    ('D', 9, Always, "let #P = #E"),
    ('D', 9, Always, "let _held = #N"),
    ('D', 9, Always, "#U"),

    ('S', 9, Always, "base::note(#n);"),
    ('S', 9, Always, "#U;"),
    ('S', 9, Always, "#Y"),
    ('S', 9, Always, "#Y"),
    ('S', 9, Always, "#E;"),
    ('S', 9, Always, "let #P = #E;#+"),
    ('S', 9, Always, "let #P1: #T = #E;#+"),
    ('S', 9, Always, "let (#P, _) = (#E, #N);#+"),
    ('S', 9, Always, "let [.., #P] = [0, #E];#+"),
    ('S', 9, Always, "let &#P1 = &#E8;#+"),
    ('S', 9, Always, "let base::Point { #v, .. } = base::Point { #v: #E, ..base::ORIGIN };#+"),
    ('S', 9, Always, "let Some(#P) = Some(#E) else { unreachable!() };#+"),
    ('S', 9, Always, "let mut total = #E;#t"),
    ('S', 9, Always, "let _held = #N;"),
    ('S', 9, Always, "let _held = #R;"),
    ('S', 9, Always, "#?#[#M] let #P = #E;#-"),
    ('S', 9, Always, "#[#M] { #S }#-"),
    ('S', 9, Always, "#[#M] base::note(#E);"),

    ('P', 9, Always, "#v"),
    ('P', 9, Always, "#v"),
    ('P', 0, Always, "mut #v"),
    ('P', 0, Always, "#v @ _"),
    ('P', 9, Always, "(#v @ 0 | #v)"),

    ('Q', 9, Always, "0"),
    ('Q', 9, Always, "base::TWO"),
    ('Q', 1, Always, "1..=20"),
    ('Q', 0, Always, "#Q1 | #Q1"),

    ('T', 9, Always, "u64"),
    ('T', 9, Always, "<u8 as base::Widen>::Wide"),
    ('T', 9, Always, "base::Same<#T>"),

    ('F', 9, Always, "base::note"),
    ('F', 9, Always, "::base::note"),
    ('F', 9, Always, "base::same::<#T>"),

    ('I', 9, Always, "#V use base::five as item;"),
    ('I', 9, Always, "#0#V fn item() -> #T #B"),
    ('I', 9, Always, "#0const item: fn() -> u64 = || #E;"),
    ('I', 9, Always, "#0#V static item: fn() -> u64 = { fn inner() -> u64 #B inner };"),

    ('M', 9, Always, "cfg(feature = \"off\")"),
    ('M', 9, Always, "cfg(not(feature = \"off\"))"),
    ('M', 9, Always, "cfg(ONLINE_JUDGE)"),
    ('M', 9, Always, "cfg(not(ONLINE_JUDGE))"),

    ('V', 9, Always, "pub"),
    ('V', 9, Always, "pub(crate)"),

    ('L', 9, Always, "#n"),

    ('X', 9, Always, "width$"),
    ('X', 9, Always, "0width$"),
    ('X', 9, Always, "#f<width$"),
    ('X', 9, Always, "#f^+width$x"),

    ('W', 7, Always, "env!(\"CARGO_PKG_NAME\").len() as u64"),
    ('W', 7, Always, "cfg!(feature = \"off\") as u64"),
];

/// What a macro can take.
pub struct Parameter {
    /// `@` is its number.
    pub matcher: &'static str,
    pub argument: &'static str,
    /// The rules that the macro's body gains, each with its symbol and precedence.
    pub uses: &'static [(char, u8, &'static str)],
}

const fn parameter(
    matcher: &'static str,
    argument: &'static str,
    uses: &'static [(char, u8, &'static str)],
) -> Parameter {
    Parameter {
        matcher,
        argument,
        uses,
    }
}

#[rustfmt::skip]
pub const PARAMETERS: &[Parameter] = &[
    parameter("$e@:expr", "#E", &[('E', 9, "$e@")]),
    parameter("$e@:expr", "#E", &[('E', 9, "$e@")]),
    parameter("$c@:expr", "#C", &[('C', 9, "$c@")]),
    parameter("$n@:expr", "#N", &[('N', 9, "$n@")]),
    parameter("$u@:expr", "#U", &[('U', 9, "$u@"), ('E', 9, "base::text(format!(\"{:?}\", $u@))")]),
    parameter("$b@:block", "#B", &[('B', BLOCK, "$b@"), ('E', BLOCK, "$b@")]),
    parameter("$s@:stmt", "#D", &[('S', 9, "$s@;")]),
    parameter("$q@:pat", "#Q1", &[('Q', 9, "$q@")]),
    parameter("$t@:ty", "#T", &[('T', 9, "$t@"), ('E', 9, "<$t@>::from(#E)")]),
    parameter("$f@:path", "#F", &[('F', 9, "$f@"), ('E', 9, "$f@(#E)")]),
    parameter("$l@:literal", "#L", &[('L', 9, "$l@"), ('E', 9, "$l@")]),
    parameter("$m@:meta", "#M", &[('M', 9, "$m@"), ('S', 9, "#[$m@] base::note(#E);")]),
    parameter("$i@:item", "#I", &[('I', 9, "$i@"), ('E', BLOCK, "{ $i@ item() }")]),
    parameter("$w@:vis use", "#V use", &[('V', 9, "$w@")]),
    parameter("$a@:lifetime", "'a", &[('E', BLOCK, "#j$a@: { if #C^ { break $a@ #E } #E }")]),
    parameter("[$($r@:expr),*]", "[#E, #E]", &[('E', 5, "0 $(+ $r@)*"), ('S', 9, "$(base::note($r@);)*")]),
    parameter("[$($d@:stmt);*]", "[#D; #D]", &[('U', BLOCK, "{ $($d@;)* }")]),
    parameter("($($k@:tt)*)", "(#E)", &[('E', 9, "base::note($($k@)*)")]),
    parameter("$v@:ident => $x@:expr", "#v => #+#E#-", &[('E', BLOCK, "{ let $v@ = #E; #S $x@ }")]),
    parameter("$p@:pat => $y@:expr", "#P => #+#E#-", &[('E', BLOCK, "match #E^ { $p@ => $y@ }")]),
];

/// The crate `base`, which the rules use.
pub const BASE: &str = r#"
pub struct Point { pub n: u64, pub x: u64, pub size: u64, pub N: u64 }
impl Point { pub fn sum(&self) -> u64 { self.n + 2 * self.x + 3 * self.size + 5 * self.N } }
pub const ORIGIN: Point = Point { n: 0, x: 0, size: 0, N: 0 };
pub const TWO: u64 = 2;
#[derive(PartialEq)]
pub struct Noisy(pub u64);
impl Noisy {
    pub fn get(&self) -> u64 { note(self.0) }
    pub fn next(&self) -> Noisy { Noisy(self.0 + 1) }
    pub fn even(&self) -> Option<u64> { Some(self.0).filter(|n| n % 2 == 0) }
}
impl Drop for Noisy { fn drop(&mut self) { print!("~{} ", self.0); } }
impl std::ops::Deref for Noisy { type Target = u64; fn deref(&self) -> &u64 { &self.0 } }
impl std::ops::Add<u64> for Noisy { type Output = Noisy; fn add(self, n: u64) -> Noisy { Noisy(self.0 + n) } }
pub trait Widen { type Wide; }
impl Widen for u8 { type Wide = u64; }
pub type Same<T> = T;
pub fn same<T>(value: T) -> T { value }
pub fn kind<T>(_: T) -> u64 { std::mem::size_of::<Option<T>>() as u64 }
pub fn five() -> u64 { 5 }
pub fn noisy(n: u64) -> Noisy { Noisy(n) }
pub fn note(n: u64) -> u64 { print!("{} ", n); n }
pub fn test(n: u64) -> bool { note(n) % 2 == 0 }
pub fn text(text: String) -> u64 { print!("{} ", text); text.len() as u64 }
pub fn read(value: &Noisy, n: u64) -> u64 { value.get() + n }
pub fn take(value: Noisy, n: u64) -> u64 { value.get() + n }
"#;

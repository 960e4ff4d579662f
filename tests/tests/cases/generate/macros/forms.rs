//! The expressions that programs are made of. Each has type `u64`.
//!
//! `#A` is any expression, `#V` a variable, `#B` an expression in which that variable is in scope,
//! `#U` a variable that is in scope already, `#N` a new number and `#K` the form's own number.

/// Every way to bind a variable.
pub const BINDINGS: &[&str] = &[
    "{ let #V: u64 = #A; #B }",
    "{ let (#V, _) = (#A, 0); #B }",
    "{ let [.., #V] = [0, #A]; #B }",
    "{ let Some(#V) = Some(#A) else { unreachable!() }; #B }",
    "{ let stage::Point { #V, .. } = stage::Point { #V: #A, ..Default::default() }; #B }",
    "{ let #V; #V = #K_u64; #B }",
    "{ stage::bind!(#V = #A); #B }",
    "{ let stage::pair!(#V, _) = (#A, 0); #B }",
    "{ let mut sum = 0; for #V in Some(#A) { sum += #B; } sum }",
    "match (#A) { #V => #B }",
    "match (#A) % 2 { #V @ 0 => #B, _ => #N }",
    "if let Some(#V) = Some(#A) { #B } else { 0 }",
    "(|#V: u64| #B)(#A)",
    "(matches!(Some(#A), Some(#V) if (#B) % 2 == 0) as u64)",
    "{ macro_rules! near#K { () => { #A }; } let #V: u64 = #A; (near#K!() + (#B)) % 1009 }",
];

/// Every way to use one, and namesakes that are no use of it.
pub const USES: &[&str] = &[
    "#U",
    "#U",
    "format!(\"{#U}\").parse::<u64>().unwrap()",
    "(format!(\"{#U}{}\", #U, #U = 7).len() as u64)",
    "{ assert_eq!(\"a\", \"a\", \"{#U}\"); #U }",
    "(stage::Point { #U, ..Default::default() }).#U",
    "(stringify!(#U).len() as u64 + #U)",
    "stage::shown!(#U)",
    "stage::field!(#U)",
];

/// What gives each crate its own value, so that a call of an exported macro has to be expanded.
pub const OF_THE_CALLER: &[&str] = &[
    "(env!(\"CARGO_PKG_NAME\").len() as u64)",
    "(cfg!(feature = \"local\") as u64)",
];

/// What editions run differently, in ways that show.
pub const DROPS: &[&str] = &[
    "(({ stage::Noisy(#N).get() }) + stage::note(#A)) % 1009",
    "stage::note(unsafe { stage::noisy(#A).get() })",
    "stage::note({ let #V: u64 = #A; stage::Noisy(#B).get() })",
    "{ let _held = stage::Noisy(#N); stage::Noisy(#A).get() }",
    "if let Some(#V) = stage::Noisy(#A).even() { #B } else { stage::note(#A) }",
    "if let None = stage::noisy(#N).even() { #A } else if let Some(#V) = stage::noisy(#A).even() { #B } else { stage::note(#N) }",
    "[(#A) as u8].into_iter().map(|item| std::mem::size_of_val(&item) as u64).sum::<u64>()",
    "vec![(#A) as u8].into_boxed_slice().into_iter().map(|item| std::mem::size_of_val(&item) as u64).sum::<u64>()",
];

/// A bundle of edition 2018 cannot keep a newer closure's captures.
pub const CAPTURES: &str =
    "{ let both = (#A, stage::Noisy(#N)); let first = (move || both.0)(); stage::note(first) }";

pub const BEFORE_2024: &[&str] = &[
    "({ stage::text(#A).trim() }).parse::<u64>().unwrap()",
    "stage::note(unsafe { std::str::from_utf8_unchecked(&stage::text(#A).into_bytes()) }.len() as u64)",
];

pub const SINCE_2024: &[&str] = &[
    "if let Some(#V) = stage::Noisy(#A).even() && #V % 4 == 0 { #B } else { stage::note(#A) }",
    "{ let mut last = 0; stage::repeat!({ if let Some(#V) = Some(#A) && last > 0 { stage::leave!() } else { last += 1 } }); last }",
];

/// Constants that are false here, and true on some judge.
pub const FLIPS: &[&str] = &[
    "option_env!(\"ONLINE_JUDGE\").is_some()",
    "matches!(option_env!(\"ATCODER\"), Some(_))",
    "cfg!(ONLINE_JUDGE)",
    "cfg!(debug_assertions)",
    "cfg!(target_pointer_width = \"32\")",
    "std::mem::size_of::<usize>() == 4",
    "usize::MAX as u64 == u32::MAX as u64",
];

/// The crate `stage`, which the forms use.
pub const STAGE: &str = r#"
#[derive(Default)]
pub struct Point { pub n: u64, pub x: u64, pub size: u64, pub N: u64 }
pub struct Noisy(pub u64);
impl Noisy {
    pub fn get(&self) -> u64 { self.0 }
    pub fn even(&self) -> Option<u64> { Some(self.0).filter(|n| n % 2 == 0) }
}
impl Drop for Noisy { fn drop(&mut self) { print!("drop {}, ", self.0); } }
pub fn noisy(n: u64) -> Noisy { Noisy(n) }
pub fn note(n: u64) -> u64 { print!("note {}, ", n); n }
pub fn text(n: u64) -> String { n.to_string() }
#[macro_export] macro_rules! bind { ($name:ident = $value:expr) => { let $name: u64 = $value; }; }
#[macro_export] macro_rules! pair { ($one:pat, $other:pat) => { ($one, $other) }; }
#[macro_export] macro_rules! shown { ($value:expr) => { stringify!($value).len() as u64 + $value }; }
#[macro_export] macro_rules! field { ($name:ident) => { ($crate::Point { $name: $name, ..Default::default() }).$name }; }
#[macro_export] macro_rules! repeat { ($body:block) => { for _ in 0..3 $body }; }
#[macro_export] macro_rules! leave { () => { break }; }
"#;

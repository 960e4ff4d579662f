//! What a library is promised about the rest of the bundle.

use super::{PLAIN, bundle, check};

/// It has a constant for each promise that is made, and owns both streams if it may.
const LIBRARY: &str = r#"
//- /fast/lib.rs
#[cfg(solo_owns_stdout)]
mod tuned {
    pub use crate::line as println;
    pub fn put() { std::io::stdout(); }
}
#[macro_export]
macro_rules! line { ($($all:tt)*) => { $crate::go() } }
#[cfg_attr(solo_owns_stdin, doc = "")]
pub fn take<T>(_: T) { std::io::stdin(); }
pub struct Pen;
impl Pen {
    #[cfg_attr(solo_owns_stdout, doc = "")]
    pub fn new<T>(_: T) {}
    pub fn other<T>(_: T) {}
}
pub fn own_print() { println!() }
pub fn go() {
    #[cfg(solo_owns_stdout)] tuned::put();
    #[cfg(solo_owns_stdin)] "stdin kept";
    #[cfg(solo_owns_stdout)] "stdout kept";
    #[cfg(solo_never_exits)] "exit kept";
    #[cfg(solo_threads_take_turns)] "turns kept";
    #[cfg(not(solo_bundled))] compile_error!("");
}
//- /other/lib.rs
pub fn reads() { std::io::stdin(); }
#[macro_export]
macro_rules! flush { () => { std::io::stdout() } }
#[cfg_attr(solo_owns_stdout, doc = "")]
pub fn rival() {}
"#;

/// The promises that a solution with these `items`, and this `body` in `main`, breaks.
fn broken(items: &str, body: &str) -> String {
    let text = check(&format!(
        "{items} fn main() {{ fast::go(); {body} }}{LIBRARY}"
    ));
    assert!(
        text.contains("pub fn go") && !text.contains("solo_"),
        "{text}"
    );
    let mut names = vec!["stdin", "stdout", "exit", "turns"];
    names.retain(|name| !text.contains(&format!("{name} kept")));
    names.join(" ")
}

#[test]
fn any_other_use_that_is_kept_breaks_its_promise() {
    for (items, body, expected) in [
        ("", "eprintln!(); dbg!(1);", ""),
        ("fn unused() { std::io::stdin(); }", "", ""),
        ("", "std::io::stdin();", "stdin"),
        ("", "other::reads();", "stdin"),
        ("", "other::flush!();", "stdout"),
        ("use std::io::*;", "let get = stdout;", "stdout"),
        ("use std::io::stdin as input;", "input();", "stdin"),
        ("", "use std::io::{stdout as out}; out();", "stdout"),
        ("", "#[cfg(windows)] std::io::stdout();", "stdout"),
        (
            "thread_local!(static IN: u8 = { std::io::stdin(); 1 });",
            "IN.with(|_| ());",
            "stdin",
        ),
        ("", "File::from_raw_fd(1);", "stdin stdout"),
        ("", r#"File::open("/dev/stdin");"#, "stdin stdout"),
        (
            "use std::process::Command;",
            r#"Command::new("ls");"#,
            "stdin stdout",
        ),
        ("", r#"Path::new("/dev").join(name);"#, "stdin stdout"),
        ("", r#"File::open("/dev/urandom");"#, ""),
        ("", "let out: File = transmute(1);", "stdin stdout"),
        (
            "#[cfg(ONLINE_JUDGE)] macro_rules! dbg { ($($any:tt)*) => {} }",
            "dbg!(std::io::stdin());",
            "stdin",
        ),
        (
            "#[cfg(debug_assertions)] macro_rules! println { () => {} }",
            "println!();",
            "stdout",
        ),
        ("enum Command { Add }", "Command::Add;", ""),
        (
            r#"extern "C" { fn puts(); }"#,
            "puts();",
            "stdin stdout exit turns",
        ),
        (
            "",
            r#"extern "C" { fn getchar(); }"#,
            "stdin stdout exit turns",
        ),
        ("", "std::process::exit(0);", "exit"),
        ("", "other::rival();", "stdout"),
    ] {
        assert_eq!(broken(items, body), expected, "{items} {body}");
    }
}

#[test]
fn a_handle_that_goes_straight_to_the_owner_is_no_other_use() {
    let items = "use std::io::{stdin, stdout}; use fast::Pen;";
    for (body, expected) in [
        (
            "fast::take(stdin()); Pen::new(std::io::stdout().lock());",
            "",
        ),
        ("let stdout = stdout(); Pen::new(stdout.lock());", ""),
        (
            "let out = stdout(); Pen::new(out.lock()); out.flush();",
            "stdout",
        ),
        ("Pen::new(stdout()); stdout();", "stdout"),
        ("Pen::new(BufWriter::new(stdout()));", "stdout"),
        ("Pen::new(&mut stdout());", "stdout"),
        ("Pen::other(stdout());", "stdout"),
        ("Pen::new(stdin());", "stdin"),
        ("struct Pen; Pen::new(stdout());", "stdout"),
    ] {
        assert_eq!(broken(items, body), expected, "{body}");
    }
}

#[test]
fn a_thread_takes_turns_only_if_it_is_joined_at_once() {
    for (body, expected) in [
        ("thread::spawn(f).join();", ""),
        ("Builder::new().stack_size(9).spawn(f).unwrap().join();", ""),
        (
            "let child = b.spawn(f).expect(\"\"); let _ = child.join();",
            "",
        ),
        ("let child = spawn(f); child.join();", ""),
        ("let child = spawn(f); f(); child.join();", "turns"),
        ("let child = spawn(f); earlier.join();", "turns"),
        ("scope(|scope| { scope.spawn(f); });", "turns"),
        ("works.map(thread::spawn);", "turns"),
    ] {
        assert_eq!(broken("", body), expected, "{body}");
    }
}

#[test]
fn println_goes_to_the_owner_or_breaks_the_promise() {
    for (items, body, expected) in [
        ("", "println!(); fast::own_print();", ""),
        ("", "print!(\"the owner has none of this name\");", "stdout"),
        ("", "std::println!();", "stdout"),
        ("use std::println;", "println!();", "stdout"),
        ("use std::println as say;", "say!();", "stdout"),
        ("", "mod inner { pub fn f() { println!() } }", "stdout"),
    ] {
        assert_eq!(broken(items, body), expected, "{items} {body}");
    }
    let import = "use crate::__fast_line as println;";
    let bundled = |body| check(&format!("fn main() {{ {body} }}{LIBRARY}"));
    assert_eq!(
        bundled("fast::go(); fast::own_print(); println!();")
            .matches(import)
            .count(),
        2
    );
    assert!(!bundled("fast::go(); println!(); std::io::stdout();").contains(import));
    assert!(!bundled("fast::take(1); println!();").contains(import));
}

#[test]
fn a_library_is_indented_by_tabs_but_its_strings_are_not() {
    let library = "pub fn a() { b(); } fn b() { \"\n    text\"; }";
    let project = format!("fn main() {{\n    lib::a();\n}}\n//- /lib/lib.rs\n{library}");
    let text = bundle(&project, PLAIN).unwrap().text;
    for line in ["\n    lib::a();", "\n\tb();", "\n    text"] {
        assert!(text.contains(line), "{text}");
    }
}

//! What is made right, what is refused, and what passes in silence.

use insta::assert_snapshot;

use super::{check, check_for};
use crate::problem::JudgeProfile;

fn on_windows(project: &str) -> String {
    let judge = JudgeProfile {
        cfgs: vec!["ONLINE_JUDGE".to_owned()],
        target: Some("x86_64-pc-windows-msvc".to_owned()),
        ..JudgeProfile::default()
    };
    check_for(project, &judge)
}

#[test]
fn a_place_that_may_be_printed_is_the_original_one() {
    let project = r#"
fn main() {
    println!("{} {} {}", line!(), lib::here!(), lib::file());
    eprintln!("{} {}", line!(), lib::here!());
}
//- /lib/lib.rs
#[macro_export]
macro_rules! here { () => { concat!(line!(), ":", column!()) }; }
pub fn file() -> &'static str { file!() }
"#;
    let bundle = check(project);
    let printed = r#"println!("{} {} {}", 2u32, concat!(2u32, ":", 35u32), lib::file());"#;
    assert!(
        bundle.contains(printed) && bundle.contains(r#""lib/lib.rs""#),
        "{bundle}"
    );
    assert!(!bundle.contains("warning:"), "{bundle}");
}

#[test]
fn a_value_for_a_panic_or_standard_error_is_left_alone() {
    for message in [
        r#"eprintln!("{}", VALUE);"#,
        r#"assert_eq!(1, 1, "{name}", name = VALUE);"#,
        r#"Some(1).expect(&format!("{}", VALUE));"#,
        r#"writeln!(std::io::stderr().lock(), "{}", VALUE);"#,
        r#"let at = VALUE; eprintln!("{at}"); log(1, at.to_string());"#,
        r#"#[cfg(debug_assertions)] println!("{}", VALUE);"#,
        r#"if cfg!(debug_assertions) && true { println!("{}", VALUE); }"#,
        r#"if !cfg!(debug_assertions) {} else { println!("{}", VALUE); }"#,
        r#"let mut err = std::io::stderr().lock(); writeln!(err, "{}", VALUE);"#,
        r#"let (one, other) = (VALUE, 1); eprintln!("{one} {other}");"#,
        r#"eprintln!("{}", given()); } fn given() -> T { use std::any::type_name; VALUE"#,
        r#"#[cfg(debug_assertions)] shown(); } fn shown() { use std::any::type_name; println!("{}", VALUE);"#,
    ] {
        for value in [
            "line!()",
            "type_name::<u8>()",
            "std::panic::Location::caller().line()",
        ] {
            let code = message.replace("VALUE", value);
            let log = r#"fn log(_: u8, text: String) { eprintln!("{text}") }"#;
            let bundle = check(&format!(
                "fn main() {{ use std::any::type_name; {code} }} {log}"
            ));
            let is_silent = !bundle.contains("warning:") && !bundle.contains("error:");
            assert!(is_silent && bundle.contains(value), "{code}\n{bundle}");
        }
    }
}

#[test]
fn a_location_that_may_be_printed_is_refused() {
    for code in [
        r#"println!("{}", VALUE);"#,
        r#"let at = VALUE; let copy = at; println!("{copy}");"#,
        r#"let at = VALUE; unknown!(at);"#,
        r#"eprintln!("{}", show(VALUE));"#,
        r#"assert!(VALUE.line() > 1, "early");"#,
        r#"set_hook(Box::new(|it| println!("{:?}", it.payload_as_str()))); panic!("{}", VALUE);"#,
        r#"set_hook(Box::new(|info| println!("{info}")));"#,
        r#"set_hook(Box::new(show));"#,
        r#"if cfg!(debug_assertions) && other() {} else { println!("{}", VALUE); }"#,
        r#"let err = stderr(); let err = stdout(); writeln!(err, "{}", VALUE);"#,
        r#"match VALUE.line() { 1 => println!(), _ => {} }"#,
        r#"eprintln!("{}", given()); show(given()); } fn given() -> T { VALUE"#,
        r#"[()].map(|_| given()); } fn given() -> T { VALUE"#,
        r#"#[cfg(debug_assertions)] shown(); shown(); } fn shown() { println!("{}", VALUE);"#,
        r#"let _: Loud = VALUE.into(); } impl From<&Location> for Loud { fn from(_: &Location) {}"#,
        r#"println!("{}", String::from(VALUE.file())); Own::from(1); } struct Own; impl From<u8> for Own { fn from(_n: u8) {}"#,
        r#"set_hook(Box::new(|info| if let Some(at) = info.location() { show(at) }));"#,
    ] {
        let code = code.replace("VALUE", "Location::caller()");
        let show = r#"fn show(at: &Location) { println!("{at}") }"#;
        let bundle = check(&format!(
            "use std::panic::*;\nfn main() {{ {code} }} {show}"
        ));
        assert!(
            bundle.starts_with("error: src/main.rs:2: `Location`"),
            "{code}\n{bundle}"
        );
    }
}

#[test]
fn a_panic_hook_that_writes_to_standard_error_passes() {
    for code in [
        r#"set_hook(Box::new(|info| eprintln!("{info} {:?}", info.location())));"#,
        "let old = take_hook(); set_hook(Box::new(move |info| { old(info); std::process::exit(0) }));",
        "let old = take_hook(); set_hook(Box::new(|_| ())); set_hook(old);",
        "set_hook(Box::new(log));",
        r#"set_hook(Box::new(|info| match info.location() { Some(at) => eprintln!("{at}"), None => {} }));"#,
        r#"set_hook(Box::new(|info| eprintln!("{:?}", info.location().map(|at| at.line()))));"#,
    ] {
        let log = r#"fn log(info: &PanicHookInfo) { eprintln!("{info}") }"#;
        let bundle = check(&format!("use std::panic::*;\nfn main() {{ {code} }} {log}"));
        assert!(bundle.starts_with("use std"), "{code}\n{bundle}");
    }
}

#[test]
fn a_type_name_that_may_be_printed_gets_a_warning() {
    assert_snapshot!(check(r#"fn main() { println!("{}", std::any::type_name::<u8>()); }"#), @r#"
    warning: src/main.rs:1: `type_name` shows the bundle's crate and module names, not the original ones
    fn main() { println!("{}", std::any::type_name::<u8>()); }
    "#);
}

#[test]
fn nothing_of_this_machine_is_published() {
    for value in [
        r#"env!("CARGO_MANIFEST_DIR")"#,
        r#"option_env!("CARGO_MANIFEST_DIR")"#,
        r#"env!("USER")"#,
        r#"env!("CARGO_REGISTRY_TOKEN")"#,
    ] {
        let local = format!("fn main() {{ #[cfg(not(ONLINE_JUDGE))] let _ = {value}; }}");
        let bundle = on_windows(&local);
        assert!(
            bundle.starts_with("fn main") && !bundle.contains("maria"),
            "{bundle}"
        );
        for refusal in [
            check(&local),
            on_windows(&format!("fn main() {{ {value}; }}")),
        ] {
            assert!(
                refusal.starts_with("error: src/main.rs:1: this would publish"),
                "{refusal}"
            );
        }
    }
}

#[test]
fn code_that_cannot_be_read_counts_where_the_judge_compiles_it() {
    let under = |cfg: &str| format!("#[cfg({cfg})]\nmod fast;\nfn main() {{}}");
    let missing = "src/main.rs:2: no file for module `fast`";
    for (bundle, start) in [
        (check(&under("ONLINE_JUDGE")), format!("error: {missing}")),
        (on_windows(&under("windows")), format!("error: {missing}")),
        (
            check(&under(r#"target_os = "haiku""#)),
            format!("warning: {missing}"),
        ),
        (
            check(&under("local")),
            "#[cfg(local)]\ncompile_error!".to_owned(),
        ),
        (
            on_windows(&under("unix")),
            "#[cfg(unix)]\ncompile_error!".to_owned(),
        ),
    ] {
        assert!(bundle.starts_with(&start), "{bundle}");
    }
}

#[test]
fn formatting_keeps_a_semicolon_that_ends_a_temporary_or_does_not() {
    let bundle = check(
        "
fn main() { lib::ended(); lib::open(); }
//- /lib/lib.rs
pub fn ended() { let a = loud(); if let Some(_) = loud().get() { b() }; }
pub fn open() -> u8 { let a = loud(); return loud().get() }
",
    );
    let text: String = bundle.split_whitespace().collect();
    assert!(
        text.contains("{b()};}") && text.contains("returnloud().get()}"),
        "{bundle}"
    );
}

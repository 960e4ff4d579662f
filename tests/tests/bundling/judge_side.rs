//! Code that only a judge compiles behaves there as it would under Cargo with the judge's cfg.

use tests::{Project, compile_and_run};

#[track_caller]
fn prints_on_the_judge(files: &str, flags: &str, expected: &str) {
    let run = Project::of_packages(files).solo(&format!("bundle app --stdout {flags}"));
    let bundle = run.exits(0).omits("warning:").stdout;
    let on_the_judge = bundle.replace("ONLINE_JUDGE", "all()");
    (compile_and_run(&on_the_judge, "2021", b"").exits(0)).prints(expected);
}

#[test]
fn an_impl_under_a_mixture_of_switches_stays() {
    let files = r#"//- /src/main.rs
use algo::*;
fn main() { print!("{}", List(vec![1]).len()); }
//- /algo/src/lib.rs
pub struct List(pub Vec<u8>);
impl std::ops::Deref for List { type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 } }
pub trait Long { fn len(&self) -> usize { 9 } }
#[cfg(all(ONLINE_JUDGE, not(LOCAL)))]
impl Long for List {}
"#;
    prints_on_the_judge(files, "--squeeze", "9");
}

#[test]
fn so_does_what_a_derive_or_a_block_needs_only_there() {
    const LIBRARY: &str = r#"//- /algo/src/lib.rs
pub struct Count(pub u32);
impl Clone for Count { fn clone(&self) -> Self { Count(self.0 + 1) } }
"#;
    for main in [
        r#"#[cfg_attr(ONLINE_JUDGE, derive(Clone))] struct Own(algo::Count);
        fn main() { print!("{}", (&Own(algo::Count(1))).clone().0.0); }"#,
        r#"fn main() { let count = &algo::Count(1); { #![cfg(ONLINE_JUDGE)] print!("{}", count.clone().0); } }"#,
    ] {
        prints_on_the_judge(
            &format!("//- /src/main.rs\n{main}\n{LIBRARY}"),
            "--squeeze",
            "2",
        );
    }
}

#[test]
fn an_older_edition_is_carried_forward_there_too() {
    let files = r#"//- /src/main.rs
fn main() { older::run() }
//- /older/Cargo.toml
package.edition = "2018"
//- /older/src/lib.rs
pub trait Seven { fn try_into(&self) -> Result<u8, ()> { Ok(7) } }
impl Seven for u32 {}
pub fn run() {
    #[cfg(ONLINE_JUDGE)]
    print!("{:?}", 1_u32.try_into().ok() as Option<u8>);
}
"#;
    prints_on_the_judge(files, "--judge codeforces", "Some(7)");
    prints_on_the_judge(files, "", "Some(7)");
}

#[test]
fn what_only_a_judge_calls_keeps_its_edition_while_none_is_named() {
    let files = r#"//- /src/main.rs
fn main() {
    #[cfg(ONLINE_JUDGE)]
    newer::run(&Default::default());
}
//- /newer/Cargo.toml
package.edition = "2024"
//- /newer/src/lib.rs
pub fn run(known: &std::cell::RefCell<Option<u8>>) {
    if let Some(_) = *known.borrow() {} else { *known.borrow_mut() = Some(1); }
    #[cfg(ONLINE_JUDGE)]
    for value in Box::<[u8]>::from([7]).into_iter() { print!("{}", size_of_val(&value)); }
}
"#;
    prints_on_the_judge(files, "", "1");
}

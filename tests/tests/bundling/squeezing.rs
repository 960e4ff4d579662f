//! The last cuts are only a guess: whatever has changed since, the bundle is what it would have been.

use std::fs;

use tests::{Project, compile_and_run};

const LIBRARY: &str = r#"
pub trait Speak { fn speak(&self) -> &'static str { "default" } }
pub struct Cat;
impl Speak for Cat { fn speak(&self) -> &'static str { "meow" } }
pub struct Dog;
impl Speak for Dog { fn speak(&self) -> &'static str { "woof" } }
pub struct Pet(pub Cat);
impl Speak for Pet {}
impl std::ops::Deref for Pet { type Target = Cat; fn deref(&self) -> &Cat { &self.0 } }
pub fn all() -> (Cat, Dog, Pet) { (Cat, Dog, Pet(Cat)) }
pub fn chosen() -> &'static str { if cfg!(feature = "dog") { Dog.speak() } else { (*all().2).speak() } }
"#;

fn solution(expression: &str) -> String {
    format!(
        "#![allow(unused_imports)]\nuse algo::Speak;\nfn main() {{ print!(\"{{}}\", {expression}); }}\n"
    )
}

/// Squeezes with what is remembered, and again without.
#[track_caller]
fn check(project: &Project, flags: &str, expected: &str) -> String {
    let squeeze = || {
        let run = project.solo(&format!("bundle app --stdout --squeeze {flags}"));
        run.exits(0).omits("warning:").stdout
    };
    let bundle = squeeze();
    compile_and_run(&bundle, "2021", b"")
        .exits(0)
        .prints(expected);
    fs::remove_dir_all(project.path("target/solo")).unwrap();
    assert_eq!(bundle, squeeze());
    bundle
}

#[test]
fn remembered_cuts_follow_edits_and_features() {
    let project = Project::of_packages(&format!(
        "//- /Cargo.toml\nfeatures.dog = [\"algo/dog\"]\n//- /src/main.rs\n{}\
         //- /algo/Cargo.toml\nfeatures.dog = []\n//- /algo/src/lib.rs\n{LIBRARY}",
        solution("algo::chosen()")
    ));
    assert!(!check(&project, "", "meow").contains("woof"));
    // Without the impl that was cut, this call would compile and reach the cat.
    project.write("src/main.rs", solution("algo::all().2.speak()"));
    assert!(!check(&project, "", "default").contains("meow"));
    // Without the function that was cut, this one would get the default.
    project.write("src/main.rs", solution("algo::all().1.speak()"));
    check(&project, "", "woof");
    project.write("algo/src/lib.rs", LIBRARY.replace("woof", "bark"));
    check(&project, "", "bark");
    project.write("src/main.rs", solution("algo::chosen()"));
    check(&project, "", "meow");
    check(&project, "--features dog", "bark");
}

#[test]
fn remembered_cuts_lose_no_repair() {
    let project = Project::of_packages(&format!(
        r#"//- /src/main.rs
        {}//- /algo/Cargo.toml
        package.edition = "2018"
        //- /algo/src/lib.rs
        {LIBRARY}
        pub struct Noisy(pub &'static str);
        impl Drop for Noisy {{ fn drop(&mut self) {{ print!("{{}}", self.0) }} }}
        #[macro_export]
        macro_rules! captured {{ () => {{{{
            let pair = ($crate::Noisy("a"), $crate::Noisy("b"));
            (move || drop(pair.0))();
            print!("c");
            "d"
        }}}} }}"#,
        solution("algo::chosen()")
    ));
    check(&project, "", "meow");
    project.write(
        "src/main.rs",
        solution("(algo::chosen(), algo::captured!()).1"),
    );
    check(&project, "", "abcd");
}

#[test]
fn a_long_fitting_shows_its_progress_and_is_not_done_twice() {
    let spare = |number| {
        format!(
            "impl Long for [u8; {number}] {{ fn text() -> &'static str {{ \"{}\" }} }}\n",
            "x".repeat(4000)
        )
    };
    let project = Project::of_packages(&format!(
        "//- /src/main.rs\n{}//- /algo/src/lib.rs\n{LIBRARY}\
         pub trait Long {{ fn text() -> &'static str {{ \"short\" }} }}\nimpl Long for () {{}}\n{}",
        solution("<() as algo::Long>::text()"),
        (0..10).map(spare).collect::<String>()
    ));
    let fit = || {
        project
            .solo("bundle app --stdout --max-bytes 2000")
            .exits(0)
    };
    fit()
        .says("Squeezing app: finding what can run")
        .says("try 1");
    project.write("src/main.rs", solution("<() as algo::Long>::text().len()"));
    let again = fit().omits("Squeezing").says("squeezed");
    compile_and_run(&again.stdout, "2021", b"").prints("5");
}

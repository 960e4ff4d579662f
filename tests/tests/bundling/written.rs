//! The solution as it was written, with a real compiler.

use tests::{Project, compile_and_run};

const SOLUTION: &str = "\
// Sum
// https://example.com/sum

/// Reads a number.
fn main() {
    let index: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();

    // The table is short.
    assert!(index != 7);
    println!(\"{}\", algo::at(index));
}
";

fn project() -> Project {
    Project::of_packages(&format!(
        "//- /src/main.rs\n{SOLUTION}\
         //- /algo/src/lib.rs\n\
         // Copyright 2026 The Authors\n\npub fn unused() {{}}\n\n// A lookup.\n\
         pub fn at(index: usize) -> u8 {{\n    [1, 2][index]\n}}\n"
    ))
}

#[test]
fn a_panic_names_the_users_own_file_and_line() {
    let project = project();
    project.write("tests/fixtures/app/own.in", "7");
    project.write("tests/fixtures/app/library.in", "2");
    (project.solo("test --minify").exits(1))
        .prints("panicked at src/main.rs:9:5")
        .prints("panicked at algo/src/lib.rs:7:5");
}

#[test]
fn the_setting_and_the_limit_decide_which_comments_stay() {
    let project = project();
    let bundle = |flags: &str| {
        project
            .solo(&format!("bundle --stdout --no-verify {flags}"))
            .exits(0)
    };
    let minified = bundle("--minify")
        .prints(SOLUTION)
        .prints("Copyright")
        .stdout;
    assert!(!minified.contains("A lookup"));

    let fitted = bundle(&format!("--no-squeeze --max-bytes {}", minified.len() - 1));
    let fitted = fitted.says("dropped comments").prints("Copyright").stdout;
    assert!(!fitted.contains("The table"), "{fitted}");

    project.append(
        "Cargo.toml",
        "\n[workspace.metadata.solo]\ncomments = \"all\"\n",
    );
    let commented = bundle("").prints(SOLUTION).prints("// A lookup.").stdout;
    assert_eq!(compile_and_run(&commented, "2021", b"1").stdout, "2\n");
}

#[test]
fn an_exported_item_takes_the_place_of_main() {
    let project = Project::of_packages(
        "//- /src/main.rs
        //! Halves.
        mod judge { pub struct Solution; }
        use judge::*;
        impl Solution {
            pub fn half(n: u8) -> u8 { algo::half(n) }
            pub fn never_called<T: Clone>(value: &T) -> T { value.clone() }
        }
        fn only_for_main() -> u8 { 8 }
        fn main() { println!(\"{}\", Solution::half(only_for_main())); }
        //- /algo/src/lib.rs
        pub fn half(n: u8) -> u8 { n / 2 }
        pub fn unused() {}
        //- /tests/fixtures/app/1.in
        //- /tests/fixtures/app/1.out
        4",
    );
    let bundle = project
        .solo("bundle --stdout --export Solution")
        .exits(0)
        .stdout;
    assert!(
        !bundle.contains("main") && !bundle.contains("unused"),
        "{bundle}"
    );
    let driver = "fn main() { print!(\"{}\", Solution::never_called(&Solution::half(6))); }";
    // The second judge declares the type itself, above the submission.
    for above in ["", "struct Solution;\n"] {
        let pasted = format!("{above}{bundle}{driver}");
        assert_eq!(compile_and_run(&pasted, "2021", b"").stdout, "3");
    }

    (project.solo("bundle --export Solutoin").exits(2)).says("did you mean `Solution`?");
    (project.solo("bundle --export Solution::half").exits(2)).says("export `Solution`");
    project.write("tests/fixtures/app/problem.toml", "export = \"Solution\"");
    project.solo("bundle").exits(0);
    project.solo("test").exits(0).prints("1 AC").omits("stale");
    assert_eq!(project.read("submissions/app/main.rs"), bundle);
}

#[test]
fn an_exported_type_keeps_the_methods_that_traits_and_macros_give_it() {
    let project = Project::of_packages(
        "//- /src/main.rs
        use algo::{Loud, Named, Paired, Shown};
        use std::str::FromStr;
        #[derive(Debug)]
        struct Solution;
        mod parsing {
            impl std::str::FromStr for super::Solution {
                type Err = ();
                fn from_str(_: &str) -> Result<Self, ()> { Ok(Self) }
            }
        }
        macro_rules! method { ($name:ident) => { pub fn $name() -> u8 { 1 } }; }
        impl Solution { method!(inside); }
        algo::with_method!(Solution, around);
        fn host() { impl Named for Solution {} }
        fn main() {}
        //- /algo/src/lib.rs
        pub trait Named { fn name(&self) -> &str { \"named\" } }
        pub trait Loud: Named { fn shout(&self) -> String { self.name().to_uppercase() } }
        impl<T: Named> Loud for T {}
        pub trait Shown { fn show(&self) -> String; }
        impl<T> Shown for T where T: std::fmt::Debug { fn show(&self) -> String { format!(\"{self:?}\") } }
        pub trait Paired { fn only_for_iterators(&self) {} }
        impl<T: Iterator> Paired for T {}
        #[macro_export]
        macro_rules! with_method { ($t:ty, $name:ident) => { impl $t { pub fn $name() -> u8 { 2 } } }; }",
    );
    let bundle = project
        .solo("bundle --stdout --export Solution")
        .exits(0)
        .stdout;
    assert!(!bundle.contains("only_for_iterators"), "{bundle}");
    let driver = r#"fn main() {
        let it = Solution::from_str("").unwrap();
        print!("{} {} {} {} {}", Solution::inside(), Solution::around(), it.name(), it.shout(), it.show());
    }"#;
    let printed = compile_and_run(&format!("{bundle}{driver}"), "2021", b"").stdout;
    assert_eq!(printed, "1 2 named NAMED Solution");
}

/// Each token stands apart, and each line that starts with `//-` starts a file.
const SPACED: &str = r#"//- /src/main.rs
    # [ macro_use ] extern crate algo ; use std :: cmp :: { max , min } ; mod dead { fn never ( ) { } }
    macro_rules ! show { ( $ ( $ t : tt ) * ) => { print ! ( "{}|" , stringify ! ( $ ( $ t ) * ) ) } ; }
    struct Pair ( # [ cfg ( test ) ] u8 , u8 ) ;
    impl Drop for Pair { fn drop ( & mut self ) { print ! ( "{}//" , self . 0 ) } }
    fn main ( ) {
        # [ cfg ( test ) ] let a = min ( 0 , 1 ) ; let a = 12 / * & 2 ;
        show ! ( a - - 1 ) ; name ! ( a / 2 ) ;
        'out : for n in 1 ..= 3 { let _pair = Pair ( :: algo :: half ( max ( n , a ) ) ) ; break 'out }
    }
//- /algo/src/lib.rs
    pub fn half ( n : u8 ) -> u8 { n / 2 } pub fn unused ( ) { }
    # [ macro_export ] macro_rules ! name {
        ( $ e : expr ) => { let a = 9 ; print ! ( "{}/*{}|" , env ! ( "CARGO_PKG_NAME" ) , a / $ e ) ; } ;
    }"#;

#[test]
fn comments_in_every_gap_change_no_behaviour() {
    const COMMENTS: &[&str] = &[
        "/**/",
        "/* /* } */ \" */",
        "/***/",
        "// a\n",
        "//// b\n",
        "\n\n// */\n\n",
    ];
    let project = Project::of_packages(SPACED);
    project.append(
        "Cargo.toml",
        "\n[workspace.metadata.solo]\ncomments = \"all\"\n",
    );
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        for file in SPACED.split("//- /").skip(1) {
            let (path, code) = file.split_once('\n').unwrap();
            let commented = |token| format!("{token} {}", random.choice(COMMENTS).unwrap());
            project.write(
                path,
                code.split_whitespace().map(commented).collect::<String>(),
            );
        }
        assert_eq!(
            crate::output(&project, "2021"),
            "a - - 1|app/*3|3//",
            "seed {seed}"
        );
    }
}

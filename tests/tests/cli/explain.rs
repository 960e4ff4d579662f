//! `cargo solo explain`.

use crate::with_library;

#[test]
fn the_rows_of_the_crates_add_up_to_the_bundle() {
    let project = with_library();
    let size = project.solo("bundle --stdout").exits(0).stdout.len();
    let table = project
        .solo("explain app")
        .exits(0)
        .prints("█")
        .prints("  algo\n")
        .prints("    math\n")
        .stdout;
    let crates = table
        .lines()
        .skip(1)
        .filter(|row| !row.ends_with("math") && !row.ends_with("(root)"));
    let bytes = crates.map(|row| {
        row.split_whitespace()
            .next()
            .unwrap()
            .parse::<usize>()
            .unwrap()
    });
    assert_eq!(bytes.sum::<usize>(), size, "{table}");
}

#[test]
fn an_item_shows_the_chain_of_uses_that_keeps_it() {
    let project = with_library();
    for name in ["gcd", "algo::math::gcd"] {
        let chain = project
            .solo(&format!("explain app {name}"))
            .exits(0)
            .prints("math.rs:4")
            .stdout;
        let paths: Vec<_> = chain
            .split_whitespace()
            .filter(|word| word.contains("::"))
            .collect();
        assert_eq!(paths, ["algo::math::gcd", "algo::math::lcm", "app::main"]);
    }
    project
        .solo("explain app math")
        .exits(0)
        .prints("algo::math::gcd")
        .prints("algo::math::lcm");
    project
        .solo("explain app unused")
        .exits(1)
        .prints("`unused` is not in the bundle");
}

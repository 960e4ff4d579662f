//! The rows about inputs that a solution's `input!` draws.

use std::process::Command;

use anyhow::Result;

use crate::bundling::{cargo_solo, run_in};
use crate::library::Project;
use crate::measure::{Clock, race, run_quietly};
use crate::path;

const SOLUTION: &str = "fn main() {
    engine::input! { n: usize in 1..=200_000, mut a: [u32 in 1..=1_000_000_000; n] }
    a.sort_unstable();
    a.dedup();
    engine::output!(a.len());
}";
const REFERENCE: &str = "fn main() {
    engine::input! { a: [u32] }
    engine::output!((0..a.len()).filter(|&at| !a[..at].contains(&a[at])).count());
}";
const GENERATOR: &str = "fn main() {
    let (mut random, size) = engine::random::Random::from_args();
    engine::output!(size);
    engine::output!(random.ints(1..=1_000_000_000, size));
}";
/// Its sizes are capped from outside.
const SHAPES: &str = "use engine::marker::*;
fn main() {
    engine::input! {
        n: usize in 1..=1_000_000,
        _values: [u32 in 1..=1_000_000_000; n],
        _word: with Letters(\"a-z\", n),
        _order: with Permutation(n),
        _sorted: with Sorted(1..=1_000_000_000, n).distinct(),
        _spans: [with Interval(n); n],
        _tree: with Tree(n),
        _graph: with Graph(n, n).connected().weighted(1..=1_000_000_000),
    }
}";

fn with_engine(name: &str, solution: &str) -> Result<Project> {
    let project = Project::new(name, &format!("engine.path = {:?}", path("engine")))?;
    project.write("src/main.rs", solution)?;
    Ok(project)
}

pub fn stress() -> Result<()> {
    let (solo, project) = (cargo_solo()?, with_engine("stress", SOLUTION)?);
    project.write("examples/app_reference.rs", REFERENCE)?;
    project.write("examples/by_hand.rs", GENERATOR)?;
    let stress =
        |flags: &[&str]| run_in(&project, &solo, &[&["stress", "--seed=1"], flags].concat());
    race(
        "`stress` on 1,000 inputs, with a reference",
        Clock::Wall,
        &[
            ("a generator, to size 100", &|| {
                stress(&["--generator=by_hand"])
            }),
            ("drawn, to size 100", &|| stress(&["--max-size=100"])),
            ("drawn, to size 200,000", &|| stress(&[])),
        ],
    )?;
    Ok(())
}

pub fn tenfold() -> Result<()> {
    let (solo, project) = (cargo_solo()?, with_engine("drawing", SHAPES)?);
    run_in(&project, &solo, &["stress", "--count=1", "--max-size=10"])?;
    // The third large draw has uniform values and random shapes, which cost the most.
    let draw = |size: u32| {
        let mut command = Command::new(project.root.join("target/solo-checked/app"));
        command.env("SOLO_DRAW", format!("1 1 1000000000 {size} 3 0"));
        run_quietly(command.env("SOLO_INPUT", project.root.join("input")))
    };
    race(
        "Drawing every shape once",
        Clock::Cpu,
        &[
            ("size 100,000", &|| draw(100_000)),
            ("size 1,000,000", &|| draw(1_000_000)),
        ],
    )?;
    Ok(())
}

//! `stress` and `submit` with no generator.

use std::fs;

use tests::{Project, Run, workspace_root};

/// One workspace for all, since most of the time goes to compiling the engine.
struct Solo(Project);

impl Solo {
    fn new() -> Self {
        let project = Project::new("");
        let engine = toml::Value::from(workspace_root().join("engine").to_str().unwrap());
        let settings = "[package.metadata.solo]\nseed = 1\nsubmit = 'true {file}'\n";
        project.append(
            "Cargo.toml",
            &format!("[dependencies]\nengine.path = {engine}\n{settings}"),
        );
        Self(project)
    }

    /// Makes `body` the solution, from its line 3 on, and `sample` its one case.
    fn start(&self, body: &str, [input, answer]: [&str; 2]) {
        let _ = fs::remove_dir_all(self.0.path("tests/fixtures/app"));
        self.0.write("tests/fixtures/app/1.in", input);
        self.0.write("tests/fixtures/app/1.out", answer);
        self.solve(body);
    }

    fn solve(&self, body: &str) {
        let head = "use engine::{assume, input, marker::*, output};";
        self.0
            .write("src/main.rs", format!("{head}\nfn main() {{\n{body}\n}}\n"));
    }

    fn run(&self, arguments: &str) -> Run {
        self.0.solo(arguments)
    }

    fn found(&self) -> String {
        self.0.read("tests/fixtures/app/stress-1.in")
    }
}

#[test]
fn the_declarations_are_the_generator() {
    let solo = Solo::new();
    a_wrong_answer_is_shrunk(&solo);
    a_crash_before_the_last_read_is_saved_whole_until_it_is_ruled_out(&solo);
    what_cannot_be_drawn_is_named(&solo);
}

fn a_wrong_answer_is_shrunk(solo: &Solo) {
    let body = "input! { n: usize in 1..=99_999, a: [i64 in -999_999..=999_999; n] }\n\
                output!(a.iter().filter(|&&x| x != -7).sum::<i64>());";
    solo.start(body, ["2\n1 2", "3"]);
    solo.0.write(
        "sum.sh",
        "tail -1 | tr ' ' '\\n' | awk '{ s += $1 } END { printf \"%.0f\\n\", s }'",
    );
    solo.run("stress --reference 'sh sum.sh'")
        .exits(1)
        .prints("WA");
    assert_eq!(solo.found(), "1\n-7\n");
    assert_eq!(solo.0.read("tests/fixtures/app/stress-1.out"), "-7\n");
}

fn a_crash_before_the_last_read_is_saved_whole_until_it_is_ruled_out(solo: &Solo) {
    let body = "input! { n: usize in 1..=999, q: usize in 2..=999, a: [u32 in 0..=999; n] }\n\
                let step = 100 / a[0];\n\
                for _ in 0..q { input! { (l, r): with Interval(n) } output!(a[r] + step + a[l]); }";
    solo.start(body, ["1 2\n100\n1 1\n1 1", "201 201"]);
    solo.run("submit")
        .exits(1)
        .prints("src/main.rs:4:")
        .says("nothing was written");
    assert_eq!(solo.found(), "1 2\n0\n1 1\n1 1\n");

    solo.solve(&body.replace("let step", "assume!(a[0] > 0); let step"));
    let ruled_out = "ruled out by src/main.rs:4: `a[0] > 0` does not hold";
    solo.0
        .write("tests/fixtures/app/problem.toml", "search = '200ms'");
    (solo.run("submit").exits(0).prints(ruled_out))
        .says("Stressing")
        .says("generated inputs");
    solo.run("submit")
        .exits(0)
        .omits("Stressing")
        .says("generated inputs");
}

fn what_cannot_be_drawn_is_named(solo: &Solo) {
    let sample = ["1 5", "5"];
    solo.start(
        "input! {\n n: u8 in 1..=9,\n k: u8 }\noutput!(n * k);",
        sample,
    );
    solo.run("stress")
        .exits(2)
        .says("src/main.rs:5: `k` has no bounds");
    solo.run("submit")
        .exits(0)
        .says("`k` has no bounds")
        .omits("Stressing");

    solo.solve("input! { n: u8 in 1..=9, k: with Total(1..=4) }\noutput!(k * n as usize);");
    solo.run("stress")
        .exits(2)
        .says("case 1 breaks")
        .says("src/main.rs:3: `k` is 5");

    solo.solve("input! { n: u8 in 1..=1 }\nprint!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap());");
    solo.run("stress").exits(2).says("cannot be drawn");

    fs::remove_dir_all(solo.0.path("tests/fixtures/app")).unwrap();
    solo.solve("input! { n: usize in 4..=9, a: with Sorted(1..=3, n).distinct() }");
    solo.run("stress")
        .exits(2)
        .says("none of 1000 draws")
        .says("`a` cannot have 4 such values");

    solo.solve("input! { t: usize in 1..=9_999 }\nfor _ in 0..t { input! { s: with Letters(\"a\", 1..=19_999_999) } }");
    solo.run("stress --count 2 --time-limit 30s")
        .exits(2)
        .says("`s` takes the input past")
        .says("Total");
}

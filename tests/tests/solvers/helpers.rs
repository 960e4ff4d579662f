//! The checker, the interactor and the scorer must also say no.

use std::fs;
use std::process::Command;

use tests::{Project, Run};

use crate::build::engine;

fn example<const N: usize>(name: &str, files: &Project, arguments: [&str; N]) -> Command {
    let mut command = Command::new(&engine().examples[name]);
    command.args(arguments).current_dir(files.root());
    command
}

#[test]
fn the_path_checker_accepts_only_shortest_simple_paths() {
    let files = Project::new("");
    files.write("in", "4 6 0 3\n0 1 1\n0 2 1\n1 3 1\n2 3 1\n0 3 5\n1 0 0\n");
    let check = |output: &str, answer: &str| {
        files.write("out", output);
        files.write("ans", answer);
        Run::of(&mut example(
            "shortest_path_checker",
            &files,
            ["in", "out", "ans"],
        ))
    };
    let best = "2 2\n0 1\n1 3\n";
    check("2 2\n0 2\n2 3\n", best).exits(0);
    check(best, "").exits(0);
    for (output, reason) in [
        ("5 1\n0 3", "length 5, the shortest 2"),
        ("2 1\n0 3", "length 5, not 2"),
        ("-1", "there is a path"),
        ("2 2\n0 1\n2 3", "does not start at 1"),
        ("2 3\n0 1\n1 2\n2 3", "no edge 1 2"),
        ("3 4\n0 1\n1 0\n0 1\n1 3", "visited twice"),
        ("1 1\n0 1", "ends at 1"),
        ("2 2\n0 1\n1 3\n7", "expected the end"),
        ("2 999999999\n0 1", "found the end"),
        ("", "found the end"),
    ] {
        check(output, best).exits(1).says(reason);
    }
    check(best, "-1").exits(3).says("better than the answer");
    check(best, "oops").exits(3).says("the answer");
}

#[test]
fn the_guess_interactor_allows_ten_guesses_in_range() {
    let files = Project::new("");
    files.write("in", "7\n");
    let play = |guesses: &str| {
        files.write("guesses", guesses);
        let guesses = fs::File::open(files.path("guesses")).unwrap();
        Run::of(example("guess_interactor", &files, ["in", "ans", "./"]).stdin(guesses))
    };
    play("9 1 7").exits(42).prints("lower\nhigher\ncorrect\n");
    play(&("1 ".repeat(9) + "7")).exits(42);
    for (guesses, reason) in [
        (&*("1 ".repeat(10) + "7"), "10 guesses did not find 7"),
        ("1001 7", "from 1 to 1000"),
        ("1", "the end of input"),
    ] {
        play(guesses).exits(43);
        assert!(files.read("judgemessage.txt").contains(reason), "{reason}");
    }
}

#[test]
fn the_tour_scorer_measures_only_a_round_trip_through_every_point() {
    let files = Project::new("");
    files.write("in", "4\n0 0\n3 0\n3 1\n0 1\n");
    let score = |output: &str| {
        files.write("out", output);
        Run::of(&mut example("tour_scorer", &files, ["in", "out"]))
    };
    score("1 2 3 4").exits(0).prints("Score = 8\n");
    score("1 3 2 4").exits(0).prints("Score = 10\n");
    for (output, reason) in [
        ("1 2 3 1", "visited twice"),
        ("1 2 3 5", "from 1 to 4"),
        ("1 2 3", "the end of input"),
        ("1 2 3 4 1", "goes on"),
    ] {
        score(output).exits(1).says(reason).omits("Score");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_one_line_of_error() {
    let files = Project::new("");
    files.write("in", "1\n2 3\n");
    let mut command = Command::new(&engine().binaries["many_aplusb"]);
    command.stdin(fs::File::open(files.path("in")).unwrap());
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::of(command.stdout(full)).exits(1);
    assert_eq!(
        run.says("cannot write the output").stderr.lines().count(),
        1
    );
}

//! Help, colours, pipes and completions.

use tests::Run;

use crate::hello;

#[test]
fn every_command_has_help_with_examples() {
    let project = hello("");
    let help = project.solo("solo --help").exits(0).stdout;
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listing
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"bundle"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let run = project.solo(&format!("{command} --help")).exits(0);
        let (_, examples) = run.stdout.split_once("Examples:").unwrap();
        assert!(
            examples.contains(&format!("cargo solo {command}")),
            "{examples}"
        );
    }
    project.solo("bundle --no-such-flag").exits(2);
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let project = hello("");
    let is_coloured = |arguments: &str, variables: &[(&str, &str)]| {
        let run = Run::of(project.command(arguments).envs(variables.iter().copied()));
        run.exits(2).stderr.contains('\x1b')
    };
    assert!(!is_coloured("bundle nothing", &[]));
    assert!(is_coloured(
        "bundle nothing --color always",
        &[("NO_COLOR", "1")]
    ));
    assert!(is_coloured(
        "bundle nothing",
        &[("CARGO_TERM_COLOR", "always")]
    ));
    assert!(is_coloured("bundle nothing", &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(
        "bundle nothing",
        &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]
    ));
}

#[test]
fn quiet_leaves_results_alone() {
    let run = hello("")
        .solo("bundle --stdout -q")
        .exits(0)
        .prints("hello");
    assert_eq!(run.stderr, "");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let project = hello("");
    project.write("tests/fixtures/app/1.in", "");
    project.write("tests/fixtures/app/1.out", "goodbye");
    for (arguments, code) in [
        ("judges", 0),
        ("completions zsh", 0),
        ("bundle --stdout", 0),
        ("explain app", 0),
        ("--help", 0),
        ("test", 2),
        ("stress --generator app --reference app --count 1", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(project.command(arguments).stdout(writer));
        run.exits(code).omits("error").omits("panicked");
    }
}

#[test]
fn outside_a_project_cargos_own_error_is_shown_once() {
    let project = hello("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    for arguments in ["bundle", "bundle --watch", "new a", "listen --port 0"] {
        project
            .solo(arguments)
            .exits(2)
            .says("error: could not find `Cargo.toml`")
            .omits("error: error");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_through_cargo_and_leaves_the_rest_to_it() {
    let project = hello("");
    project.write(
        "solo.bash",
        project.solo("completions bash").exits(0).stdout,
    );
    let script = r#"
        own() { COMPREPLY=(from-cargo); }; complete -F own cargo
        source solo.bash; source solo.bash
        COMP_WORDS=(cargo solo bundle --min) COMP_CWORD=3; _cargo_then_solo cargo --min bundle
        echo "${COMPREPLY[@]}"
        COMP_WORDS=(cargo bui) COMP_CWORD=1; _cargo_then_solo cargo bui cargo
        echo "${COMPREPLY[@]}"
    "#;
    let mut bash = std::process::Command::new("bash");
    let run = Run::of(bash.args(["-c", script]).current_dir(project.root())).exits(0);
    assert_eq!(run.stdout, "--minify\nfrom-cargo\n");
}

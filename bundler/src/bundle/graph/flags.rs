//! What Cargo's configuration adds to each compile, and what that does to a program.

use std::collections::BTreeMap;

use super::Survey;
use crate::workspace::Workspace;
use crate::workspace::cargo::Configured;

#[derive(Debug, Default)]
pub struct Flags {
    target: Option<String>,
    rustflags: Vec<Configured<String>>,
    /// What the project has written under `[env]`.
    pub variables: BTreeMap<String, String>,
}

impl Flags {
    pub(super) fn new(survey: &Survey<'_>) -> Self {
        let (target, toolchain) = (survey.configured_target(), survey.toolchain);
        let triple = target.as_deref().unwrap_or(&toolchain.host);
        let cfgs = || toolchain.cfgs(triple).unwrap_or_default();
        Self {
            rustflags: survey.workspace.config.rustflags(triple, cfgs),
            variables: survey.workspace.config.variables(&survey.workspace.root),
            target,
        }
    }

    /// What rustc needs to read the crates that Cargo has checked as Cargo did. Flags that set the
    /// level of lints or the form of messages are left out.
    pub fn arguments(&self) -> Vec<String> {
        const LEFT_OUT: [&str; 4] = ["--cap-lints", "--error-format", "--json", "--color"];
        let mut flags = self.rustflags.iter().map(|flag| flag.value.clone());
        let mut arguments = Vec::from_iter(self.target.iter().map(|it| format!("--target={it}")));
        while let Some(flag) = flags.next() {
            match flag.split_once('=') {
                None if LEFT_OUT.contains(&&*flag) => _ = flags.next(),
                Some((name, _)) if LEFT_OUT.contains(&name) => {}
                _ => arguments.push(flag),
            }
        }
        arguments
    }

    /// The value of the last `-C name`, and the words that say where that flag is.
    fn option(&self, name: &str) -> Option<(&str, String)> {
        let mut found = None;
        let mut previous = "";
        for Configured { value: flag, place } in &self.rustflags {
            let option = match previous {
                "-C" | "--codegen" => Some(flag.as_str()),
                _ => (flag.strip_prefix("-C")).or_else(|| flag.strip_prefix("--codegen=")),
            };
            previous = flag;
            let Some(option) = option else { continue };
            let (key, value) = option.split_once('=').unwrap_or((option, "yes"));
            if key.replace('_', "-") == name {
                found = Some((
                    value,
                    format!("{place}: `-C {option}`, which overrides Cargo.toml,"),
                ));
            }
        }
        found
    }

    /// What turns on overflow checks, and what debug assertions, given what in the profile does.
    pub fn checks(
        &self,
        overflow_checks: Option<String>,
        debug_assertions: Option<String>,
    ) -> (Option<String>, Option<String>) {
        let switch = |name| {
            let (value, cause) = self.option(name)?;
            Some(["y", "yes", "on", "true"].contains(&value).then_some(cause))
        };
        // Cargo passes a setting only where it differs from what rustc would infer: debug
        // assertions from the lack of optimisation, and overflow checks from debug assertions.
        let is_inferred = overflow_checks.is_some() == debug_assertions.is_some();
        let unoptimised = self.option("opt-level").filter(|(level, _)| *level == "0");
        let debug_assertions = switch("debug-assertions")
            .unwrap_or_else(|| debug_assertions.or(unoptimised.map(|(_, cause)| cause)));
        let overflow_checks = switch("overflow-checks").unwrap_or_else(|| match is_inferred {
            true => debug_assertions.clone(),
            false => overflow_checks,
        });
        (overflow_checks, debug_assertions)
    }

    /// What makes a panic abort.
    pub fn aborts_on_panic(&self, workspace: &Workspace) -> Option<String> {
        let in_config = || {
            let set = workspace.config.text(&["profile", "release", "panic"])?;
            Some((
                set.value == "abort",
                format!("{}: the release profile", set.place),
            ))
        };
        let in_manifest = || {
            let text = std::fs::read_to_string(workspace.root.join("Cargo.toml")).ok()?;
            let manifest: toml::Table = text.parse().ok()?;
            let strategy = manifest
                .get("profile")?
                .get("release")?
                .get("panic")?
                .as_str()?;
            Some((
                strategy == "abort",
                "Cargo.toml: the release profile".to_owned(),
            ))
        };
        let in_flags = (self.option("panic")).map(|(value, cause)| (value == "abort", cause));
        let (aborts, cause) = in_flags.or_else(in_config).or_else(in_manifest)?;
        aborts.then_some(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(text: &str) -> Flags {
        let flag = |value: &str| Configured {
            value: value.to_owned(),
            place: "here".to_owned(),
        };
        Flags {
            rustflags: text.split_whitespace().map(flag).collect(),
            ..Flags::default()
        }
    }

    #[test]
    fn checks_are_on_where_rustc_would_have_them_on() {
        for (text, profile, expected) in [
            ("", (false, false), (false, false)),
            ("", (false, true), (false, true)),
            ("-C debug-assertions", (false, false), (true, true)),
            (
                "-Cdebug_assertions=on -Coverflow-checks=no",
                (false, false),
                (false, true),
            ),
            ("--codegen overflow-checks=y", (false, false), (true, false)),
            ("-Copt-level=0", (false, false), (true, true)),
            (
                "-Copt-level=0 -Copt-level=2",
                (false, false),
                (false, false),
            ),
            ("-Cdebug-assertions=off", (true, true), (false, false)),
            ("--cfg debug-assertions", (false, false), (false, false)),
        ] {
            let cause = |is_on: bool| is_on.then(String::new);
            let (overflow, assertions) = flags(text).checks(cause(profile.0), cause(profile.1));
            assert_eq!(
                (overflow.is_some(), assertions.is_some()),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn flags_that_the_lints_set_themselves_are_left_out() {
        let flags = flags("--cap-lints warn --cfg a=\"b\" --color=never -Dwarnings");
        assert_eq!(flags.arguments(), ["--cfg", "a=\"b\"", "-Dwarnings"]);
    }
}

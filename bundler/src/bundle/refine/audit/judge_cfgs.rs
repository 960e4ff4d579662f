//! What is known of how the judge's compiler settles the open cfgs.

use std::env::consts::{ARCH, OS};

use crate::bundle::graph::Graph;
use crate::bundle::load::Cfg;
use crate::problem::JudgeProfile;

/// The options that tell systems apart.
pub const SYSTEM_OPTIONS: &[&str] = &[
    "unix",
    "windows",
    "target_family",
    "target_os",
    "target_env",
];

/// What a target triple tells.
#[derive(Clone, Copy)]
pub struct Platform<'t>(pub &'t str);

impl Platform<'_> {
    /// `None` for an option that the triple does not decide.
    pub fn value(self, name: &str, value: Option<&str>) -> Option<bool> {
        let has = |word| self.0.split('-').any(|own| own == word);
        let arch = self.0.split('-').next()?;
        let is_x86 = matches!(arch, "i586" | "i686");
        let own = match name {
            "windows" => return Some(has("windows")),
            "unix" => return Some(!has("windows")),
            "target_family" if has("windows") => "windows",
            "target_family" => "unix",
            "target_os" if has("darwin") => "macos",
            "target_os" => ["linux", "macos", "windows"]
                .into_iter()
                .find(|&os| has(os))?,
            "target_env" => ["gnu", "msvc", "musl"].into_iter().find(|&env| has(env))?,
            "target_arch" if is_x86 => "x86",
            "target_arch" => arch,
            "target_pointer_width" if is_x86 => "32",
            "target_pointer_width" if arch.ends_with("64") => "64",
            _ => return None,
        };
        Some(value == Some(own))
    }

    pub fn reduce(self, condition: &Cfg) -> Cfg {
        condition.reduce(&mut |name, value| self.value(name, value))
    }
}

pub struct JudgeCfgs<'j> {
    judge: Option<&'j JudgeProfile>,
    /// The cfgs that some judge sets.
    usual: Vec<String>,
}

impl<'j> JudgeCfgs<'j> {
    pub fn new(judge: Option<&'j JudgeProfile>, graph: &Graph) -> Self {
        Self {
            judge,
            usual: graph.judge_cfgs.clone(),
        }
    }

    /// What is left open of `condition`.
    pub fn reduce(&self, condition: &Cfg) -> Cfg {
        let target = self.judge.and_then(|judge| judge.target.as_deref());
        condition.reduce(&mut |name, value| match self.judge {
            Some(judge) if name == "debug_assertions" => Some(has_debug_assertions(&judge.flags)),
            None if name == "debug_assertions" => Some(false),
            _ if Cfg::is_builtin(name) => Platform(target?).value(name, value),
            Some(judge) => Some(Cfg::is_listed(&judge.cfgs, name, value)),
            None => (!Cfg::is_listed(&self.usual, name, value)).then_some(false),
        })
    }

    pub fn on_this_machine(condition: &Cfg) -> Cfg {
        Platform(&format!("{ARCH}-{OS}")).reduce(condition)
    }
}

/// A judge with no known flags is taken to optimise.
fn has_debug_assertions(flags: &[String]) -> bool {
    let optimises =
        |flag: &String| flag == "-O" || (flag.contains("opt-level") && !flag.ends_with('0'));
    let turns_on = |flag: &String| {
        let value = flag.split_once("debug-assertions").map(|(_, value)| value);
        value.is_some_and(|value| !["=off", "=no", "=n", "=false"].contains(&value))
    };
    flags.iter().any(turns_on) || !(flags.is_empty() || flags.iter().any(optimises))
}

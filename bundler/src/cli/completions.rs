//! `cargo solo completions`: prints a shell's completion script.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, ui};
use crate::session::Status;

/// Bash completes by the first word alone, so `cargo solo` has to be split off from `cargo`.
const BASH_THROUGH_CARGO: &str = r#"
complete -p cargo &>/dev/null || _completion_loader cargo &>/dev/null
if [[ $(complete -p cargo 2>/dev/null) =~ -F\ ([^ ]+) && ${BASH_REMATCH[1]} != _cargo_then_solo ]]; then
    _cargo_without_solo=${BASH_REMATCH[1]}
fi
_cargo_then_solo() {
    if [[ ${COMP_WORDS[1]} == solo && $COMP_CWORD -gt 1 ]]; then
        local COMP_WORDS=(solo "${COMP_WORDS[@]:2}") COMP_CWORD=$((COMP_CWORD - 1))
        _solo solo "$2" "$3"
    elif [[ -n ${_cargo_without_solo-} ]]; then
        "$_cargo_without_solo" "$@"
    fi
}
complete -F _cargo_then_solo -o bashdefault -o default cargo
complete -F _solo -o bashdefault -o default cargo-solo
complete -r solo
"#;

const EXAMPLES: &str = "\
Examples:
  source <(cargo solo completions bash)                 in ~/.bashrc
  cargo solo completions zsh > ~/.zfunc/_cargo-solo     with ~/.zfunc in $fpath
  cargo solo completions fish > ~/.config/fish/completions/cargo-solo.fish";

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    let (name, ending) = match args.shell {
        Shell::Bash => ("solo", BASH_THROUGH_CARGO),
        _ => ("cargo-solo", ""),
    };
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut Cli::command().name(name),
        name,
        &mut script,
    );
    script.extend(ending.as_bytes());
    ui::verbatim(&script)?;
    Ok(Status::Yes)
}

//! Loading, shaking and emitting, from text to text. What needs a compiler is in `tests/cases/`.

mod comments;
mod expanding;
mod loading;
mod memory;
mod rivals;
mod shaking;
mod written;

use anyhow::Result;

use super::{Stages, warnings};
use crate::bundle::emit::{Origins, Style, render};
use crate::bundle::load::Program;
use crate::bundle::shake::{Cuts, Keep};
use crate::problem::Comments;
use crate::support::Edition;
use memory::Memory;

const PLAIN: Style = Style {
    comments: Comments::Solution,
    minify: false,
    full_licenses: false,
    credits_alone: false,
    reformats: false,
    is_pasted: false,
};

struct Bundled {
    text: String,
    warnings: Vec<String>,
    origins: Origins,
}

fn bundle(project: &str, style: Style) -> Result<Bundled> {
    let memory = Memory::new(project);
    let mut stages = Stages::new(Program::new(&memory.graph, &memory, Edition::E2021));
    let selection = stages
        .shaker()
        .shake(memory.binary, Keep::Reachable, &Cuts::default());
    warnings::refuse_unbundlable(&stages.program, &selection)?;
    let unit = stages.emit(memory.binary, &selection)?;
    let program = &stages.program;
    let rendered = render(program, memory.binary, &unit, style);
    Ok(Bundled {
        warnings: warnings::about_code(program, &selection, &unit, &[]),
        origins: Origins::new(program, &rendered),
        text: rendered.text,
    })
}

/// The bundle of `project` below its banner, after its warnings; or its error.
fn styled(project: &str, style: Style) -> String {
    match bundle(project, style) {
        Ok(Bundled { text, warnings, .. }) => {
            let warnings = warnings.iter().map(|text| format!("warning: {text}\n"));
            let code = text.strip_prefix("// Bundled by cargo-solo.\n").unwrap();
            warnings.collect::<String>() + code
        }
        Err(error) => format!("error: {error:#}"),
    }
}

fn check(project: &str) -> String {
    styled(project, PLAIN)
}

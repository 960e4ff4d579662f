//! Loading, shaking and emitting, from text to text. What needs a compiler is in `tests/cases/`.

mod audit;
mod cases;
mod comments;
mod expanding;
mod loading;
mod memory;
mod promises;
mod rivals;
mod shaking;
mod written;

use anyhow::Result;

use super::Stages;
use super::audit::findings;
use super::repair::{Expose, Repairs};
use crate::bundle::emit::{Origins, Style, render};
use crate::bundle::load::{Program, Promises};
use crate::bundle::shake::Keep;
use crate::problem::{Comments, JudgeProfile};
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
    bundle_for(project, style, None)
}

fn bundle_for(project: &str, style: Style, judge: Option<&JudgeProfile>) -> Result<Bundled> {
    let memory = Memory::new(project);
    let mut stages = Stages::new(Program::new(&memory.graph, &memory, Edition::E2021));
    let (selection, warnings) = loop {
        let selection = stages.shake_promising(memory.binary, Keep::Reachable, Promises::ALL, None);
        let warnings = findings(&mut stages, memory.binary, &selection, judge)
            .and_then(|found| Repairs::of(&mut stages, memory.binary, &selection).map(|_| found));
        match warnings.map_err(anyhow::Error::downcast) {
            Ok(warnings) => break (selection, warnings),
            Err(expose) => stages.linker.expose(&expose.map(|Expose(places)| places)?),
        }
    };
    let unit = stages.emit(memory.binary, &selection)?;
    let program = &stages.program;
    let rendered = render(program, memory.binary, &unit, style);
    Ok(Bundled {
        warnings,
        origins: Origins::new(program, &rendered),
        text: rendered.text,
    })
}

/// A bundle below its banner, after its warnings; or its error.
fn shown(bundled: Result<Bundled>) -> String {
    match bundled {
        Ok(Bundled { text, warnings, .. }) => {
            let warnings = warnings.iter().map(|text| format!("warning: {text}\n"));
            let code = text.strip_prefix("// Bundled by cargo-solo.\n").unwrap();
            // Snapshots show a library's tabs as spaces.
            let (solution, libraries) =
                code.split_at(code.find("#[allow(warnings)]").unwrap_or(code.len()));
            warnings.collect::<String>() + solution + &libraries.replace('\t', "    ")
        }
        Err(error) => format!("error: {error:#}"),
    }
}

fn styled(project: &str, style: Style) -> String {
    shown(bundle(project, style))
}

fn check_for(project: &str, judge: &JudgeProfile) -> String {
    shown(bundle_for(project, PLAIN, Some(judge)))
}

fn check(project: &str) -> String {
    styled(project, PLAIN)
}

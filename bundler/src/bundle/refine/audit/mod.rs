//! Holds a bundle to what one file can do. What it cannot is refused, with the place and what to
//! change. A warning is left only for what the judge decides, or Rust does not specify.

mod code;
mod conditions;
mod fate;
mod flow;
mod hidden;
mod judge_cfgs;
mod never;
mod non_exhaustive;
mod phantoms;
mod profile;
mod target;
mod unknown_judge;
mod uses;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
pub use phantoms::printed_phantoms;
pub use profile::about_profile;
use rustc_hash::FxHashSet;
pub use target::check_without_target;
pub use unknown_judge::about_failing_cfgs;

use super::Stages;
use super::repair::{Expose, Repairs};
use crate::bundle::emit::Unit;
use crate::bundle::graph::Origin;
use crate::bundle::load::{Cfg, Doubt, ItemId, ItemKind, Program};
use crate::bundle::needs::Need;
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Kind, Span, Token};
use crate::problem::JudgeProfile;
use code::Code;
use conditions::When;
use flow::Flow;
use judge_cfgs::JudgeCfgs;

/// How many places a refusal names.
const PLACES_SHOWN: usize = 5;

const LOCATION: &str = "`Location` would give a place in the bundle; pass `line!()` instead, or show it only in a panic or on standard error";

const STRAY: &str = "the judge's cfgs decide whether this item's crate is linked, and in a bundle it always is; put the item under the `#[cfg]` of the code that names the crate";

/// What is wrong at a place, and what to change.
type Finding = (Span, String);

/// The `extern` blocks that something is used from.
pub fn foreign_blocks<'p>(
    program: &'p Program<'_>,
    selection: &'p Selection,
) -> impl Iterator<Item = ItemId> + 'p {
    let items = selection.items.keys().copied();
    items.filter(|&item| program[item].is(Form::Foreign))
}

/// Each message after its place, in source order.
fn located(program: &Program<'_>, mut found: Vec<Finding>) -> Vec<String> {
    found.sort_by(|one, other| (one.0.position, &one.1).cmp(&(other.0.position, &other.1)));
    let mut said = BTreeSet::new();
    let lines = found
        .into_iter()
        .map(|(span, message)| match span.position {
            0 => message,
            _ => format!("{}: {message}", program.sources.place(span)),
        });
    lines.filter(|line| said.insert(line.clone())).collect()
}

/// Fails if anything was found.
fn refuse(program: &Program<'_>, found: Vec<Finding>) -> Result<()> {
    let mut lines = located(program, found);
    match lines.len().checked_sub(PLACES_SHOWN) {
        _ if lines.is_empty() => return Ok(()),
        None | Some(0) => {}
        Some(more) => _ = lines.splice(PLACES_SHOWN.., [format!("and {more} more")]),
    }
    bail!("{}", lines.join("\n"))
}

/// Judges what reading the kept items has found, and returns the warnings. Fails with an [`Expose`]
/// if a `line!` or the like has to be replaced by its value.
pub fn findings(
    stages: &mut Stages<'_>,
    binary: CrateId,
    selection: &Selection,
    judge: Option<&JudgeProfile>,
) -> Result<Vec<String>> {
    if let Some(failure) = stages.program.procedural_failure() {
        bail!("{failure}");
    }
    let mut exposed = stages.linker.exposed().clone();
    let stray = stages.shaker().stray_symbols(binary, selection).into_iter();
    let stray: Vec<_> = stray
        .map(|item| (stages.program[item].span, STRAY.to_owned()))
        .collect();
    let mut audit = Audit::new(stages, selection, judge);
    audit.refusals.extend(stray);
    audit.native_code(selection);
    audit.panic_locations();
    exposed.extend(
        hidden::put_together(&mut audit.code)
            .iter()
            .map(|span| span.position),
    );
    audit
        .refusals
        .extend(non_exhaustive::captured_whole(&mut audit.code));
    audit
        .refusals
        .extend(non_exhaustive::revealed_constructors(&mut audit.code));

    for &item in selection.items.keys() {
        if let ItemKind::Broken(message) = &audit.code.program()[item].kind {
            audit.failure(item, Span::default(), message.clone());
        }
    }
    for (need, &item) in &selection.needs {
        match *need {
            Need::Error(span, message) => audit.failure(item, span, message.to_owned()),
            Need::Doubt(span, Doubt::Place) if audit.may_show(item, span) => {
                exposed.insert(span.position);
            }
            Need::Doubt(span, doubt) => audit.doubt(item, span, doubt),
            _ => {}
        }
    }
    let Audit {
        refusals, warnings, ..
    } = audit;
    refuse(&stages.program, refusals)?;
    if exposed != *stages.linker.exposed() {
        return Err(Expose(exposed).into());
    }
    Ok(located(&stages.program, warnings))
}

struct Audit<'s, 'a> {
    code: Code<'s, 'a>,
    cfgs: JudgeCfgs<'s>,
    refusals: Vec<Finding>,
    warnings: Vec<Finding>,
}

impl<'s, 'a> Audit<'s, 'a> {
    fn new(
        stages: &'s mut Stages<'a>,
        selection: &'s Selection,
        judge: Option<&'s JudgeProfile>,
    ) -> Self {
        Self {
            cfgs: JudgeCfgs::new(judge, stages.program.graph),
            code: Code::new(stages, selection),
            refusals: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether the judge may run the code at `span`.
    fn may_run(&mut self, item: ItemId, span: Span) -> bool {
        self.may_run_through(item, span, &mut FxHashSet::default())
    }

    /// `asked` are the functions whose callers have been looked at.
    fn may_run_through(&mut self, item: ItemId, span: Span, asked: &mut FxHashSet<ItemId>) -> bool {
        let condition = self.code.condition(item, span, When::Run);
        if !self.cfgs.reduce(&condition).is_possible() {
            return false;
        }
        let Some(users) = self.code.users(item) else {
            return true;
        };
        let name = self.code.program()[item].name;
        asked.insert(item)
            && users.into_iter().any(|user| {
                let uses = self.code.uses(user);
                let places = uses.places(name);
                places.is_empty()
                    || places
                        .iter()
                        .any(|&place| self.may_run_through(user, place, asked))
            })
    }

    /// Whether the judge may get to see the value of the expression at `span`.
    fn may_show(&mut self, item: ItemId, span: Span) -> bool {
        Flow::new(&mut self.code).may_show(item, span) && self.may_run(item, span)
    }

    /// Code that is missing from the bundle, or wrong in it.
    fn failure(&mut self, item: ItemId, span: Span, message: String) {
        let condition = self
            .cfgs
            .reduce(&self.code.condition(item, span, When::Compiled));
        if JudgeCfgs::on_this_machine(&condition).is_possible() {
            self.refusals.push((span, message));
        } else if condition.is_possible() {
            let condition = condition.text();
            let message = format!("{message}; that matters on a judge with `cfg({condition})`");
            self.warnings.push((span, message));
        }
    }

    fn doubt(&mut self, item: ItemId, span: Span, doubt: Doubt) {
        let program = self.code.program();
        let file = program.sources.file(span);
        // A published crate cannot rely on places and names, so it has them only for its messages.
        let is_own = file.is_none_or(|file| program.graph[file.krate].origin != Origin::Registry);
        let (list, message) = match doubt {
            Doubt::Location if is_own && self.may_show(item, span) => (
                &mut self.refusals,
                LOCATION.to_owned(),
            ),
            Doubt::Payload if is_own && Flow::new(&mut self.code).reads_payloads() && self.may_run(item, span) => (
                &mut self.refusals,
                "the bundle's edition would change this panic's payload, which the program may read; format it with `\"{}\"`, or call `std::panic::panic_any`".to_owned(),
            ),
            Doubt::FixedText(_) if self.may_show(item, span) => (
                &mut self.refusals,
                "`stringify!` would show this code as it is rewritten for the bundle's edition; carry its crate forward with `cargo fix --edition`".to_owned(),
            ),
            Doubt::Private(name) if self.may_run(item, span) => (
                &mut self.refusals,
                format!("this would publish this machine's `{name}`; put it under a `#[cfg]` that is off on the problem's judge, or write the value under `[env]` in the project's .cargo/config.toml"),
            ),
            Doubt::TypeName if is_own && self.may_show(item, span) => (
                &mut self.warnings,
                "`type_name` shows the bundle's crate and module names, not the original ones".to_owned(),
            ),
            Doubt::Assertion if is_own && Flow::new(&mut self.code).reads_payloads() && self.may_run(item, span) => (
                &mut self.warnings,
                "the program may read this assertion's message, which shows the condition as the bundle has it".to_owned(),
            ),
            Doubt::SetHere(name) if self.may_run(item, span) => (
                &mut self.warnings,
                format!("`option_env!` finds `{name}` set here, but will read it on the judge"),
            ),
            _ => return,
        };
        list.push((
            if let Doubt::FixedText(call) = doubt {
                call
            } else {
                span
            },
            message,
        ));
    }

    /// A panic hook gets a `Location` too.
    fn panic_locations(&mut self) {
        for (item, span) in Flow::new(&mut self.code).hooks_that_show() {
            if self.code.program().is_the_projects(item) && self.may_run(item, span) {
                self.refusals.push((span, LOCATION.to_owned()));
            }
        }
    }

    fn native_code(&mut self, selection: &Selection) {
        let program = self.code.program();
        for block in foreign_blocks(program, selection) {
            let krate = &program.graph[program[block].place.krate];
            self.refusals.extend(krate.script.native_libraries.first().map(|library| {
                let name = &krate.package.name;
                let message = format!("`{name}` cannot be bundled: it calls native code, and its build script links `{library}`, which one Rust file cannot carry");
                (program[block].span, message)
            }));
        }
    }
}

/// Calls `visit` with each token of `unit`, as an index into those beside it, and with its item.
fn visit_tokens(unit: &Unit, mut visit: impl FnMut(Option<ItemId>, &[Token], usize)) {
    fn walk(tokens: &[Token], visit: &mut impl FnMut(&[Token], usize)) {
        for (at, token) in tokens.iter().enumerate() {
            visit(tokens, at);
            token.contents().iter().for_each(|inner| walk(inner, visit));
        }
    }
    unit.visit(|node| walk(&node.head, &mut |tokens, at| visit(node.item, tokens, at)));
}

/// Refuses what shows only in the finished bundle.
pub fn finished(
    stages: &mut Stages<'_>,
    compiler: &Compiler,
    unit: &Unit,
    repairs: &Repairs,
    judge: Option<&JudgeProfile>,
) -> Result<()> {
    let mut found = repairs.refusals();
    found.extend(hidden::hidden_methods(stages, compiler, unit)?);
    let program = &stages.program;
    found.extend(generated_code(program, unit, judge));
    found.extend(never::changed_types(program, compiler, unit)?);
    refuse(program, found)
}

/// The places in `unit` where a procedural macro or a build script has made something unfit for it.
fn generated_code(
    program: &Program<'_>,
    unit: &Unit,
    judge: Option<&JudgeProfile>,
) -> Vec<Finding> {
    let cfgs = JudgeCfgs::new(judge, program.graph);
    let paths = program.graph.local_paths();
    let mut found = Vec::new();
    visit_tokens(unit, |item, tokens, at| {
        let Token { kind, span, .. } = &tokens[at];
        if let Some(message) = program.sources.refusals.get(&span.position) {
            let condition = item.map_or(&Cfg::TRUE, |item| &program[item].condition);
            let is_compiled = cfgs.reduce(condition).is_possible();
            found.extend(is_compiled.then(|| (*span, message.clone())));
        }
        if let Kind::Literal(text) = kind
            && paths.are_in(&text.replace("\\\\", "\\"))
            && program.sources.is_generated(&tokens[at])
        {
            let message = "this generated code would publish a path of this machine; have its macro or build script leave the path out";
            found.push((*span, message.to_owned()));
        }
    });
    found
}

//! Has rustc lint a crate for a later edition, and applies its fixes to the text as it is read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::recheck::Recheck;
use crate::bundle::graph::{Crate, Graph, Role};
use crate::bundle::rustc::{LINTS, Lint, Toolchain, code};
use crate::bundle::syntax::CrateId;
use crate::support::Edition;
use crate::support::store::{Cache, digest};

const FIXES: &str = "edition-fixes";
const HAD_FIXES: &str = "had-fixes";

/// Lints each crate of one graph once, for one edition.
pub struct Migrator {
    cache: Cache,
    done: Mutex<FxHashMap<CrateId, Arc<Migration>>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Migration {
    files: BTreeMap<PathBuf, Changes>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Changes {
    /// Of the text that the offsets refer to.
    digest: String,
    edits: Vec<(Range<usize>, String)>,
    /// Lines that may run differently and have no fix, each with the name of the lint that says so.
    hazards: Vec<(usize, String)>,
}

/// A file's text with the fixes in it, and its lines where they were.
#[derive(Default)]
pub struct Migrated {
    pub text: String,
    /// As in [`Changes`].
    pub hazards: Vec<(usize, String)>,
    /// The line of each fix, and where in that line what it wrote lies.
    pub fixes: Vec<(usize, Range<u32>)>,
}

impl Migrator {
    pub fn new(cache: Cache) -> Self {
        Self {
            cache,
            done: Mutex::default(),
        }
    }

    pub fn migration(
        &self,
        graph: &Graph,
        id: CrateId,
        edition: Edition,
        toolchain: &Toolchain,
    ) -> Result<Arc<Migration>> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = done.get(&id) {
            return Ok(known.clone());
        }
        let migration = self.find(graph, id, edition, toolchain)?;
        Ok(done.entry(id).or_insert(Arc::new(migration)).clone())
    }

    /// Goes on as if a crate needed no fixes, unless it needed some before its last edit.
    /// Returns whether it does, in which case [`Self::needs_no_fixes`] has to confirm that.
    pub fn assume_no_fixes(&self, graph: &Graph, id: CrateId, edition: Edition) -> bool {
        let is_assumed = slot(&graph[id], edition)
            .is_some_and(|slot| self.cache.get(HAD_FIXES, &slot, "true").is_none());
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        done.extend(is_assumed.then(|| (id, Arc::default())));
        is_assumed
    }

    pub fn needs_no_fixes(
        &self,
        graph: &Graph,
        id: CrateId,
        edition: Edition,
        toolchain: &Toolchain,
    ) -> bool {
        (self.find(graph, id, edition, toolchain)).is_ok_and(|found| found.files.is_empty())
    }

    fn find(
        &self,
        graph: &Graph,
        id: CrateId,
        edition: Edition,
        toolchain: &Toolchain,
    ) -> Result<Migration> {
        let krate = &graph[id];
        let Some(slot) = slot(krate, edition) else {
            return Ok(Migration::default());
        };
        let names = lints(krate, edition).map(|lint| lint.name).collect();
        let recheck = Recheck::new(graph, krate, toolchain, names);
        let key = &recheck.key;
        let cached = (self.cache.get(FIXES, &slot, key)).filter(|_| recheck.has_all_sources());
        if let Some(migration) = cached.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(migration);
        }
        let own = krate.edition;
        let found = (recheck.run(&self.cache))
            .with_context(|| format!("cannot carry it from edition {own} to {edition}"))?;
        let migration = migration_from(&found, krate, edition);
        (self.cache).put(FIXES, &slot, key, &serde_json::to_vec(&migration)?);
        let has_fixes = !migration.files.is_empty();
        self.cache
            .put(HAD_FIXES, &slot, &has_fixes.to_string(), &[]);
        Ok(migration)
    }
}

/// `None` for a crate that is not to be linted.
fn slot(krate: &Crate, edition: Edition) -> Option<String> {
    let artifact = krate
        .artifact
        .as_ref()
        .filter(|_| krate.edition < edition)?;
    let file = match krate.role {
        Role::Binary => &krate.root_file,
        _ => artifact,
    };
    Some(format!("{} {edition}", file.display()))
}

impl Migration {
    pub fn apply(&self, path: &Path, mut text: String) -> Result<Migrated> {
        let changes = (!self.files.is_empty())
            .then(|| self.files.get(&path.canonicalize().ok()?))
            .flatten();
        let Some(changes) = changes else {
            return Ok(Migrated {
                text,
                ..Migrated::default()
            });
        };
        ensure!(
            digest(&text) == changes.digest,
            "{} changed while it was being bundled",
            path.display()
        );
        let mut edits: Vec<_> = changes.edits.iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut fixes, mut growth) = (Vec::new(), 0_isize);
        for (range, new) in edits {
            let range =
                range.start.saturating_add_signed(growth)..range.end.saturating_add_signed(growth);
            let Some(old) = text.get(range.clone()) else {
                continue;
            };
            let lines = "\n".repeat(
                old.matches('\n')
                    .count()
                    .saturating_sub(new.matches('\n').count()),
            );
            let before = text[..range.start].trim_start_matches('\u{feff}');
            let column = before.rsplit('\n').next().map_or(0, str::len) as u32;
            fixes.push((
                1 + before.matches('\n').count(),
                column..column + new.len() as u32,
            ));
            growth += (new.len() + lines.len()) as isize - range.len() as isize;
            text.replace_range(range.clone(), &format!("{new}{lines}"));
        }
        Ok(Migrated {
            text,
            hazards: changes.hazards.clone(),
            fixes,
        })
    }

    fn file(&mut self, krate: &Crate, span: &DiagnosticSpan) -> Option<&mut Changes> {
        let path = krate
            .working_dir
            .join(&span.file_name)
            .canonicalize()
            .ok()?;
        if !self.files.contains_key(&path) {
            let digest = digest(std::fs::read_to_string(&path).ok()?);
            self.files.insert(
                path.clone(),
                Changes {
                    digest,
                    ..Changes::default()
                },
            );
        }
        self.files.get_mut(&path)
    }

    /// Takes the diagnostic's first sure fix, unless that collides with one already taken.
    fn take_fix(&mut self, krate: &Crate, lint: &Lint, diagnostic: &Diagnostic) -> Option<()> {
        let is_sure = |span: &DiagnosticSpan| {
            // Where only compiling is at stake, a wrong fix cannot go unnoticed.
            let may_guess = lint.effect.is_none()
                && span.suggestion_applicability == Some(Applicability::MaybeIncorrect);
            // A fix in a macro's rules would reach its other calls too, whose types may differ.
            let is_shared = lint.effect.is_some() && span.expansion.is_some();
            may_guess
                || (!is_shared
                    && span.suggestion_applicability == Some(Applicability::MachineApplicable))
        };
        let fix = diagnostic
            .children
            .iter()
            .find(|child| !child.spans.is_empty() && child.spans.iter().all(is_sure))?;
        let changes = self.file(krate, &fix.spans[0]).filter(|_| {
            fix.spans
                .iter()
                .all(|span| span.file_name == fix.spans[0].file_name)
        })?;
        let mut edits = Vec::new();
        for span in &fix.spans {
            let new = span.suggested_replacement.as_ref()?;
            let new = if span.line_start == span.line_end {
                on_one_line(new)
            } else {
                new.clone()
            };
            edits.push((
                span.byte_start as usize..span.byte_end as usize,
                without_allocator(new),
            ));
        }
        // `dyn (::a::B + C)` is how edition 2015 would have to write it, and no later one may.
        if let [(_, open), (_, close)] = &mut edits[..]
            && open == "dyn ("
        {
            (*open, *close) = ("dyn ".to_owned(), String::new());
        }
        // A macro that is called twice is linted twice.
        if edits.iter().all(|edit| changes.edits.contains(edit)) {
            return Some(());
        }
        let overlaps = |(range, _): &(Range<usize>, String)| {
            changes
                .edits
                .iter()
                .any(|(other, _)| range.start < other.end && other.start < range.end)
        };
        (!edits.iter().any(overlaps)).then(|| changes.edits.extend(edits))
    }
}

/// A fix without its line breaks. Its comments go too, or they would swallow the code after them.
fn on_one_line(fix: &str) -> String {
    let code = fix
        .split('\n')
        .filter(|line| !line.trim_start().starts_with("//"));
    code.collect::<Vec<_>>().join(" ")
}

/// rustc qualifies a call as `<Vec<_, _> as Trait>::f`, whose last parameter is unstable.
fn without_allocator(fix: String) -> String {
    #[rustfmt::skip]
    const ALLOCATING: &[&str] = &[
        "Arc", "BTreeMap", "BTreeSet", "BinaryHeap", "Box", "HashMap", "HashSet", "LinkedList", "Rc", "Vec", "VecDeque",
    ];
    let owner = fix
        .split('<')
        .nth(1)
        .and_then(|path| path.rsplit(':').next());
    match owner.is_some_and(|name| ALLOCATING.contains(&name)) {
        true => fix.replacen(", _> as ", "> as ", 1),
        false => fix,
    }
}

fn lints(krate: &Crate, edition: Edition) -> impl Iterator<Item = &'static Lint> {
    (LINTS.iter()).filter(move |lint| lint.lies_between(krate.edition, edition))
}

/// `settings` has what rustc says under each setting of the judge's cfgs.
fn migration_from(settings: &[Vec<Diagnostic>], krate: &Crate, edition: Edition) -> Migration {
    let mut migration = Migration::default();
    for diagnostic in settings.iter().flatten() {
        let Some(lint) = lints(krate, edition).find(|lint| code(diagnostic) == lint.name) else {
            continue;
        };
        // A fix for one setting may change how the code runs under another.
        // One that calls `iter` may reach another method of that name, so those are repaired in the bundle.
        let is_safe = lint.effect.is_none()
            || (!lint.name.ends_with("into_iter")
                && settings.iter().all(|said| said.contains(diagnostic)));
        if !(is_safe && migration.take_fix(krate, lint, diagnostic).is_some())
            && lint.effect.is_some()
            && let Some(span) = diagnostic.spans.iter().find(|span| span.is_primary)
            && let Some(changes) = migration.file(krate, span)
        {
            changes
                .hazards
                .push((span.line_start, lint.name.to_owned()));
        }
    }
    migration
}

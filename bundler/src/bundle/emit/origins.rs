//! Leads from a place in the bundle, such as a panic names, back to the user's own file.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Rendered;
use super::section::is_word;
use crate::bundle::load::Program;
use crate::bundle::syntax::lexemes;

/// What the compiler calls the bundle.
const BUNDLE_FILE: &str = "main.rs:";

/// What a tab counts for in the place of a panic.
const TAB_COLUMNS: usize = 4;

/// A line and a column, from 1, as rustc counts them.
type Point = (usize, usize);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origins {
    files: Vec<String>,
    /// Each stretch of a line of the bundle that is all from one line of a file, in order.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stretch {
    start: Point,
    /// The column of its last word.
    last: usize,
    file: usize,
    origin: Point,
}

/// Finds points in a text, fastest when they come in order.
struct Ruler<'t> {
    text: &'t str,
    line_starts: Vec<usize>,
    latest: (usize, Point),
}

impl<'t> Ruler<'t> {
    fn new(text: &'t str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            line_starts: [0].into_iter().chain(later).collect(),
            latest: (0, (1, 1)),
        }
    }

    fn point(&mut self, offset: usize) -> Point {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let (from, column) = match self.latest {
            (known, (same, column)) if same == line && known <= offset => (known, column),
            _ => (self.line_starts[line - 1], 1),
        };
        let between = self.text.get(from..offset).unwrap_or_default();
        let width = |letter| if letter == '\t' { TAB_COLUMNS } else { 1 };
        self.latest = (
            offset,
            (line, column + between.chars().map(width).sum::<usize>()),
        );
        self.latest.1
    }
}

impl Origins {
    pub fn new(program: &Program<'_>, bundle: &Rendered) -> Self {
        let mut words = lexemes(&bundle.text, program.edition).unwrap_or_default();
        words.retain(|word| is_word(word.class, &bundle.text[word.range.clone()]));
        let mut origins = Self::default();
        if words.len() != bundle.words.len() {
            return origins;
        }
        let mut ruler = Ruler::new(&bundle.text);
        let mut sources = FxHashMap::default();
        for (word, &span) in words.iter().zip(&bundle.words) {
            let Some(source) = program.sources.file(span) else {
                continue;
            };
            let (file, in_source) = sources.entry(source.start).or_insert_with(|| {
                origins
                    .files
                    .push(program.graph[source.krate].display(&source.path));
                (origins.files.len() - 1, Ruler::new(&source.text))
            });
            let origin = in_source.point((span.position - source.start) as usize);
            origins.add(ruler.point(word.range.start), *file, origin);
        }
        origins
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    fn add(&mut self, start: Point, file: usize, origin: Point) {
        let continues = |known: &&mut Stretch| {
            (known.start.0, known.file, known.origin.0) == (start.0, file, origin.0)
                && known.origin.1 + start.1 == origin.1 + known.start.1
        };
        match self.stretches.last_mut().filter(continues) {
            Some(known) => known.last = start.1,
            None => self.stretches.push(Stretch {
                start,
                last: start.1,
                file,
                origin,
            }),
        }
    }

    /// `FILE:LINE:COLUMN`. A bracket or an operator goes by the word after it.
    fn place(&self, (line, column): Point) -> Option<String> {
        let passed = self
            .stretches
            .partition_point(|known| (known.start.0, known.last) < (line, column));
        let stretch = self.stretches.get(passed)?;
        let column = match stretch.start.0 == line {
            true => (stretch.origin.1 + column).saturating_sub(stretch.start.1),
            false => stretch.origin.1,
        };
        Some(format!(
            "{}:{}:{}",
            self.files[stretch.file],
            stretch.origin.0,
            column.max(1)
        ))
    }

    /// `message` with each `main.rs:LINE:COLUMN` replaced by the place where that code was written.
    pub fn translate(&self, message: &str) -> String {
        let mut pieces = message.split(BUNDLE_FILE);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let stands_alone = text.is_empty() || text.ends_with([' ', '[', '(', '\n']);
            let found = point_in(piece).filter(|_| stands_alone);
            match found.and_then(|(point, rest)| Some((self.place(point)?, rest))) {
                Some((place, rest)) => text.extend([&place, rest]),
                None => text.extend([BUNDLE_FILE, piece]),
            }
        }
        text
    }
}

/// The `LINE:COLUMN` that `text` starts with, and the rest.
fn point_in(text: &str) -> Option<(Point, &str)> {
    let (line, rest) = text.split_once(':')?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    Some((
        (line.parse().ok()?, rest[..digits].parse().ok()?),
        &rest[digits..],
    ))
}

//! Shows the errors of a bundle as rustc would, at their places in the original files.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

use crate::bundle::emit::Located;
use crate::bundle::load::{ItemId, Program};
use crate::bundle::rustc::{Verdict, code};
use crate::bundle::syntax::Span;

/// How many errors a refusal shows.
const ERRORS_SHOWN: usize = 5;

/// The innermost place in the bundle that `span` leads to.
pub fn in_bundle(span: &DiagnosticSpan) -> Option<&DiagnosticSpan> {
    let mut places = std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span));
    places.find(|span| span.file_name == "main.rs")
}

/// Where the code that a message is about was written.
pub fn origin(located: &Located, diagnostic: &Diagnostic) -> Option<Span> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary)?;
    Some(located.span_at(in_bundle(primary)?.byte_start as usize))
}

/// The item that a message is about, or that calls the macro which it is about.
pub fn calling_item(located: &Located, diagnostic: &Diagnostic) -> Option<ItemId> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    let calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
    located.item_on_line(calls.last()?.line_start)
}

/// `release` is the compiler's version.
pub fn refusal(
    program: &Program<'_>,
    release: &str,
    located: &Located,
    verdict: &Verdict,
) -> String {
    let edition = program.edition;
    let mut text = format!("the bundle does not compile with rustc {release} in edition {edition}");
    for error in verdict.errors().take(ERRORS_SHOWN) {
        text.push('\n');
        text.push_str(&Renderer::plain().render(&[report(program, located, error)]));
    }
    match verdict.errors().count() {
        0 => format!("{text}\n{}", verdict.rendered()),
        count if count > ERRORS_SHOWN => {
            format!("{text}\nand {} more errors", count - ERRORS_SHOWN)
        }
        _ => text,
    }
}

fn report<'r>(program: &'r Program<'_>, located: &Located, error: &'r Diagnostic) -> Group<'r> {
    let mut title = Level::ERROR.primary_title(&error.message);
    if !code(error).is_empty() {
        title = title.id(code(error));
    }
    let mut spans: Vec<_> = error.spans.iter().collect();
    spans.sort_by_key(|span| !span.is_primary);
    let excerpts = spans
        .into_iter()
        .filter_map(|span| excerpt(program, located, span));
    let report = Group::with_title(title).elements(excerpts);
    // Each crate compiled without the other, so neither place alone explains the error.
    let rivals =
        (error.children.iter()).filter(|note| note.message.starts_with("multiple `impl`s"));
    let report = rivals.fold(report, |report, note| {
        let excerpts = note
            .spans
            .iter()
            .filter_map(|span| excerpt(program, located, span));
        report
            .element(Level::NOTE.message(&note.message))
            .elements(excerpts)
    });
    let notes = match origin(located, error).and_then(|span| program.sources.file(span)) {
        // Of all that a linker prints, only these lines name a cause.
        None => (error.children.iter())
            .flat_map(|note| note.message.lines())
            .filter(|line| line.contains("undefined"))
            .map(str::to_owned)
            .collect(),
        Some(file) if file.edition == program.edition => Vec::new(),
        Some(file) => {
            let (name, edition) = (program.graph[file.krate].name, file.edition);
            let mut note = format!("`{name}` is written for edition {edition}");
            if edition > program.edition {
                note += &format!("; try `--edition {edition}` if the judge has it");
            }
            vec![note]
        }
    };
    report.elements(notes.into_iter().map(|note| Level::NOTE.message(note)))
}

/// The original line of one of an error's places, with a mark under it.
fn excerpt<'r>(
    program: &'r Program<'_>,
    located: &Located,
    span: &'r DiagnosticSpan,
) -> Option<Snippet<'r, annotate_snippets::Annotation<'r>>> {
    let place = in_bundle(span)?;
    let (first, length) = located.origin_of(place.byte_start as usize..place.byte_end as usize);
    let file = program.sources.file(first)?;
    let start = (first.position - file.start) as usize;
    let line = file.text.get(start..)?.lines().next()?;
    let end = start + line.ceil_char_boundary(length.max(1));
    let kind = if span.is_primary {
        AnnotationKind::Primary
    } else {
        AnnotationKind::Context
    };
    let snippet = Snippet::source(&file.text).path(program.graph[file.krate].display(&file.path));
    Some(snippet.annotation(kind.span(start..end).label(span.label.as_deref())))
}

//! What rustc says about a source.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

/// What the compiler made of a source.
#[derive(Debug)]
pub struct Verdict {
    pub is_accepted: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub(super) stderr: Vec<u8>,
}

impl Verdict {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|diagnostic| is_error(diagnostic))
    }

    /// The errors as rustc shows them.
    pub fn rendered(&self) -> String {
        let rendered: String = self
            .errors()
            .filter_map(|error| error.rendered.as_deref())
            .collect();
        let text = if rendered.is_empty() {
            String::from_utf8_lossy(&self.stderr)
        } else {
            rendered.into()
        };
        text.trim_end().to_owned()
    }
}

/// The messages in rustc's JSON output.
pub fn diagnostics(stderr: &[u8]) -> Vec<Diagnostic> {
    stderr
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect()
}

/// Whether a message reports a fault of its own, and does not just count the others.
pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(
        diagnostic.level,
        DiagnosticLevel::Error | DiagnosticLevel::Ice
    ) && !diagnostic.message.starts_with("aborting due to")
}

/// A message's error code or lint name.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

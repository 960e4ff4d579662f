//! Stage five: compiles a bundle as the judge would, and explains what goes wrong.

mod compiler;
mod judge_crates;
mod repair;
mod toolchain;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

pub use compiler::{Compiler, Verdict};
pub use repair::{Rejected, Repairs};
pub use toolchain::Toolchain;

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

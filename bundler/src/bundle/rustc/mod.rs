//! Everything that starts the compiler or one of its tools, and the cache of what they said.

mod cache;
mod compiler;
mod diagnostics;
mod judge_crates;
mod lints;
mod macro_server;
mod toolchain;

pub use cache::{Cache, digest};
pub use compiler::{Compiler, Wish};
pub use diagnostics::{Verdict, code, diagnostics};
pub use judge_crates::Wanted;
pub use lints::{LINTS, Lint};
pub use macro_server::{Caller, ProcMacro, ProcMacroKind, ProcMacroServer};
pub use toolchain::Toolchain;

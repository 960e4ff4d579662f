//! Everything that starts the compiler or one of its tools.

mod builds;
mod compiler;
mod diagnostics;
mod judge_crates;
mod lints;
mod macro_server;
mod speculation;
mod too_new;
mod toolchain;

pub use builds::Builds;
pub use compiler::{Compiler, Wish};
pub use diagnostics::{Verdict, code, diagnostics};
pub use judge_crates::Wanted;
pub use lints::{LINTS, Lint};
pub use macro_server::{Caller, ProcMacro, ProcMacroKind, ProcMacroServer};
pub use speculation::Speculation;
pub use too_new::TooNew;
pub use toolchain::Toolchain;

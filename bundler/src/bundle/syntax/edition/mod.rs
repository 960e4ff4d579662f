//! Carries code to the bundle's edition where spelling alone decides, in macro bodies too.
//!
//! What depends on types is done earlier, by rustc's migration lints (`load/migrate.rs`). What is
//! left shows as an error in the bundle, and is mended from that (`refine/repair/`).

mod let_chains;
mod prelude;
mod seams;
mod spelling;

pub use let_chains::without_let_chains;
pub use prelude::lost_prelude;
pub use seams::join_editions;
pub use spelling::{PANICS, adapt, lone_message, may_be_respelled};

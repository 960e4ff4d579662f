//! What Cargo knows, problem settings and judge profiles.

mod cargo;
mod edition;
mod judges;
mod workspace;

pub use cargo::CargoOptions;
pub use edition::Edition;
pub use judges::{Judge, Preinstalled};
pub use workspace::{Binary, Workspace};

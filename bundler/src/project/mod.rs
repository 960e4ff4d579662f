//! What Cargo knows, problem settings and judge profiles.

mod address;
pub mod cargo;
mod contests;
mod edition;
pub mod files;
mod judges;
mod keys;
mod layout;
mod names;
mod naming;
mod page;
mod problem;
mod roles;
mod samples;
mod scaffold;
mod select;
mod settings;
pub mod store;
mod template;
mod units;
mod values;
mod workspace;

pub use address::Address;
pub use cargo::CargoOptions;
pub use edition::Edition;
pub use judges::{Judge, Judges, Preinstalled};
pub use keys::nearest;
pub use page::{Page, one_line};
pub use problem::Problem;
pub use samples::{Mismatch, Sample};
pub use scaffold::Added;
pub use settings::Settings;
pub use units::{ByteSize, MemorySize, Stack, TimeLimit, TimeSpan};
pub use values::{Compare, FileName, Goal, Licenses, Protocol, Tolerance, Tool};
pub use workspace::{Binary, Package, Workspace};

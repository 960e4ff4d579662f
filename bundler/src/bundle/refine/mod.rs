//! Every loop that compiles a bundle and tries again: repairs, squeezing, fitting and falling back.

mod account;
mod audit;
mod check;
mod elsewhere;
mod export;
mod fit;
mod job;
mod outcome;
mod promises;
mod proof;
mod repair;
mod scenario;
mod squeeze;
mod stages;
#[cfg(test)]
mod tests;
mod trial;

pub use job::Job;
pub use outcome::{Bundle, KeptItem, Options, Progress, Request, Step};
pub use stages::Stages;

//! rustc's lints for code that an edition reads differently.

use super::Toolchain;
use crate::support::Edition::{self, E2018, E2021, E2024};

pub struct Lint {
    pub name: &'static str,
    /// The edition that made the change.
    pub since: Edition,
    /// What differs, if the code compiles in both editions and may behave differently.
    pub effect: Option<&'static str>,
}

const fn lint(name: &'static str, since: Edition, effect: Option<&'static str>) -> Lint {
    Lint {
        name,
        since,
        effect,
    }
}

pub const LINTS: &[Lint] = &[
    lint("anonymous_parameters", E2018, None),
    lint("bare_trait_objects", E2021, None),
    lint("ellipsis_inclusive_range_patterns", E2021, None),
    lint("rust_2021_prelude_collisions", E2021, None),
    lint(
        "array_into_iter",
        E2021,
        Some("whether `into_iter` on an array yields values or references"),
    ),
    lint(
        "rust_2021_incompatible_closure_captures",
        E2021,
        Some("what this closure captures, and so when that is dropped"),
    ),
    lint("deprecated_safe_2024", E2024, None),
    lint("impl_trait_overcaptures", E2024, None),
    lint("rust_2024_incompatible_pat", E2024, None),
    lint("rust_2024_prelude_collisions", E2024, None),
    lint("dependency_on_unit_never_type_fallback", E2024, None),
    lint("never_type_fallback_flowing_into_unsafe", E2024, None),
    lint(
        "boxed_slice_into_iter",
        E2024,
        Some("whether `into_iter` on a boxed slice yields values or references"),
    ),
    lint(
        "if_let_rescope",
        E2024,
        Some("when the temporaries of this `if let` are dropped"),
    ),
    lint(
        "tail_expr_drop_order",
        E2024,
        Some("when the temporaries of this block's last expression are dropped"),
    ),
];

impl Lint {
    /// Whether a compiler of this release has the lint, which came with its edition at the latest.
    pub fn is_known_to(&self, toolchain: &Toolchain) -> bool {
        toolchain.minor_version() >= if self.since == E2024 { 85 } else { 56 }
    }

    /// Whether the change lies between two editions, in either direction.
    pub fn lies_between(&self, one: Edition, other: Edition) -> bool {
        one.min(other) < self.since && self.since <= one.max(other)
    }
}

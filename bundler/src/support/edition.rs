//! Rust's editions.

use std::fmt;
use std::str::FromStr;

/// A Rust edition; older ones compare as less.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl fmt::Display for Edition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", *self as u16)
    }
}

impl FromStr for Edition {
    type Err = anyhow::Error;

    fn from_str(year: &str) -> anyhow::Result<Self> {
        match year {
            "2015" => Ok(Self::E2015),
            "2018" => Ok(Self::E2018),
            "2021" => Ok(Self::E2021),
            "2024" => Ok(Self::E2024),
            _ => anyhow::bail!(
                "unknown edition `{year}`; the known ones are 2015, 2018, 2021 and 2024"
            ),
        }
    }
}

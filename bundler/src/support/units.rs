//! Sizes and durations as people write them in flags and settings.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A positive number of bytes, written as `65535`, `64KiB`, `256M` or `1.5GB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

impl FromStr for ByteSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let scale = match text.trim()[number.len()..].to_ascii_lowercase().as_str() {
            "" | "b" => 1,
            "k" | "kib" => KIB,
            "m" | "mib" => MIB,
            "g" | "gib" => GIB,
            "kb" => 1_000,
            "mb" => 1_000_000,
            "gb" => 1_000_000_000,
            _ => bail!("`{text}` is not a size such as 65535, 64KiB or 256MiB"),
        };
        let number: f64 = (number.trim_end().parse().ok())
            .with_context(|| format!("`{text}` is not a size such as 65535, 64KiB or 256MiB"))?;
        let bytes = number * scale as f64;
        ensure!(bytes >= 1.0, "`{text}` is less than one byte");
        ensure!(bytes < i64::MAX as f64, "`{text}` is too large");
        Ok(Self(bytes as u64))
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [
            (GIB, "GiB"),
            (1_000_000_000, "GB"),
            (MIB, "MiB"),
            (1_000_000, "MB"),
            (KIB, "KiB"),
        ];
        match units.iter().find(|(unit, _)| self.0.is_multiple_of(*unit)) {
            Some((unit, name)) => write!(out, "{}{name}", self.0 / unit),
            None => write!(out, "{}B", self.0),
        }
    }
}

/// Bytes of memory. Written as a [`ByteSize`], but a bare `256` is refused: nobody means bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemorySize(pub u64);

impl FromStr for MemorySize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ByteSize(bytes) = text.parse()?;
        let has_unit = text.contains(char::is_alphabetic);
        ensure!(
            has_unit || bytes >= MIB,
            "`{text}` needs a unit, as in {text}MiB"
        );
        Ok(Self(bytes))
    }
}

impl fmt::Display for MemorySize {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        ByteSize(self.0).fmt(out)
    }
}

/// The size of the main thread's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stack {
    Bytes(u64),
    Unlimited,
}

impl FromStr for Stack {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "unlimited" => Ok(Self::Unlimited),
            _ => text.parse().map(|MemorySize(bytes)| Self::Bytes(bytes)),
        }
    }
}

impl fmt::Display for Stack {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(bytes) => ByteSize(*bytes).fmt(out),
            Self::Unlimited => out.write_str("unlimited"),
        }
    }
}

/// A positive duration, written as `2s`, `500ms`, `1m 30s` or a bare number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeSpan(pub Duration);

impl TimeSpan {
    /// Keeps deadlines and multiples of a limit clear of overflow.
    const LONGEST: Duration = Duration::from_secs(366 * 24 * 60 * 60);
}

impl FromStr for TimeSpan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let duration = match text.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => humantime::parse_duration(text).ok(),
        };
        let duration =
            duration.with_context(|| format!("`{text}` is not a duration such as 2s or 500ms"))?;
        ensure!(!duration.is_zero(), "a duration must be more than zero");
        ensure!(duration <= Self::LONGEST, "`{text}` is more than a year");
        Ok(Self(duration))
    }
}

impl fmt::Display for TimeSpan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", self.0)
    }
}

/// A [`TimeSpan`], or none: `"off"`, `false` or zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchTime(pub Option<Duration>);

impl FromStr for SearchTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_zero = humantime::parse_duration(text).is_ok_and(|time| time.is_zero());
        match is_zero || ["0", "off", "false"].contains(&text) {
            true => Ok(Self(None)),
            false => text.parse().map(|TimeSpan(time)| Self(Some(time))),
        }
    }
}

/// The time for one case. Written as a [`TimeSpan`], but a bare `2000` is refused: it is more
/// likely milliseconds than seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit(pub Duration);

impl FromStr for TimeLimit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const MOST_BARE_SECONDS: f64 = 100.0;
        let TimeSpan(duration) = text.parse()?;
        ensure!(
            !text.parse().is_ok_and(|bare: f64| bare > MOST_BARE_SECONDS),
            "`{text}` needs a unit, as in {text}ms"
        );
        Ok(Self(duration))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_and_decimal_units() {
        let sizes = [
            ("65535", 65_535),
            ("64KiB", 65_536),
            ("64 kB", 64_000),
            ("256m", 256 << 20),
            ("1.5GiB", 3 << 29),
        ];
        for (text, bytes) in sizes {
            assert_eq!(text.parse::<ByteSize>().unwrap(), ByteSize(bytes));
            let printed = ByteSize(bytes).to_string();
            assert_eq!(printed.parse::<ByteSize>().unwrap(), ByteSize(bytes));
        }
        for text in ["", "0", "-1", "MiB", "nan", "inf", "2 pages", "1e30", "５"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_size_is_shown_in_the_unit_it_was_written_in() {
        for text in ["256MB", "256MiB", "1GB", "64KiB", "65535B"] {
            assert_eq!(text.parse::<ByteSize>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_long_time_limit_needs_a_unit() {
        let error = "2000".parse::<TimeLimit>().unwrap_err();
        assert_eq!(error.to_string(), "`2000` needs a unit, as in 2000ms");
        for (text, seconds) in [("2000ms", 2), ("10", 10), ("2000s", 2000)] {
            assert_eq!(text.parse::<TimeLimit>().unwrap().0.as_secs(), seconds);
        }
    }

    #[test]
    fn a_small_amount_of_memory_needs_a_unit() {
        let error = "256".parse::<MemorySize>().unwrap_err();
        assert_eq!(error.to_string(), "`256` needs a unit, as in 256MiB");
        assert_eq!("268435456".parse::<Stack>().unwrap(), Stack::Bytes(1 << 28));
        assert_eq!("unlimited".parse::<Stack>().unwrap(), Stack::Unlimited);
    }

    #[test]
    fn durations_default_to_seconds() {
        for (text, millis) in [
            ("2", 2000),
            ("2.5s", 2500),
            ("500ms", 500),
            ("1m 1s", 61_000),
        ] {
            let span = TimeSpan(Duration::from_millis(millis));
            assert_eq!(text.parse::<TimeSpan>().unwrap(), span);
            assert_eq!(span.to_string().parse::<TimeSpan>().unwrap(), span);
        }
        for text in ["", "0", "-1", "nan", "inf", "soon", "1e15"] {
            assert!(text.parse::<TimeSpan>().is_err(), "{text}");
        }
    }
}

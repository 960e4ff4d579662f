//! A progress bar on the last line of a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use super::screen;
use crate::cli::ui::{self, NOTE, Verbosity};

const BAR_WIDTH: usize = 25;

/// Draws nothing unless standard error is a terminal. Dropping it clears its line.
pub struct Progress {
    is_wanted: bool,
    /// The columns that are now drawn on.
    drawn: usize,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            is_wanted: io::stderr().is_terminal() && ui::verbosity() != Verbosity::Quiet,
            drawn: 0,
        }
    }
}

impl Progress {
    /// `share` runs from 0 to 1.
    pub fn show(&mut self, share: f64, message: impl Display) {
        const VERB: &str = "     Running";
        if !self.is_wanted {
            return;
        }
        let bar = "=".repeat((share.clamp(0.0, 1.0) * (BAR_WIDTH - 1) as f64) as usize) + ">";
        let line = format!(" [{bar:BAR_WIDTH$}] {message}");
        // A line that wraps cannot be drawn over.
        let line = screen::head(&line, screen::width().saturating_sub(VERB.len() + 1));
        let padding = self.drawn.saturating_sub(VERB.len());
        draw(format!("\r{NOTE}{VERB}{NOTE:#}{line:padding$}"));
        self.drawn = self.drawn.max(VERB.len() + screen::columns(&line));
    }

    /// Makes way for other output.
    pub fn clear(&mut self) {
        if self.drawn > 0 {
            draw(format!(
                "\r{}\r",
                " ".repeat(std::mem::take(&mut self.drawn))
            ));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

fn draw(text: String) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

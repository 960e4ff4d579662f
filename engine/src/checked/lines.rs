//! Where a drawn input breaks its lines: as the samples do, and else as statements usually have it.
//!
//! `SOLO_LAYOUT` holds what the samples show, in words made of the keys of declarations. `A/B` puts
//! a line break between two, `A-B` a space, and `A|` gives each element of one a line.

use std::collections::HashSet;
use std::panic::Location;

/// How drawn text sits among the rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Number,
    /// A digit. If a call draws nothing else, it is the kind of a query, whose arguments follow it.
    Digit,
    /// On a line of its own, unless it is part of an array's element.
    Word,
    Lines,
}

#[derive(Default)]
pub struct Lines {
    /// Two declarations, and what parts them.
    gaps: Vec<(u32, u32, &'static str)>,
    columns: HashSet<u32>,
    /// What will come before the next text, and what the samples say instead.
    gap: &'static str,
    shown_gap: Option<&'static str>,
    /// The present declaration, and the last that drew any text.
    declaration: u32,
    previous: u32,
    is_column: bool,
    /// Whether the present element of an array is more than a number.
    is_element_long: bool,
    call: Option<&'static Location<'static>>,
    /// Whether the present call has drawn a digit and nothing else, once it has drawn anything.
    is_call_a_digit: Option<bool>,
}

impl Lines {
    pub fn new(layout: &str) -> Lines {
        let mut lines = Lines::default();
        for word in layout.split(' ') {
            let keys: Vec<u32> = word.split(['/', '-', '|']).flat_map(str::parse).collect();
            match keys[..] {
                [one, other] => {
                    lines
                        .gaps
                        .push((one, other, if word.contains('/') { "\n" } else { " " }))
                }
                _ => lines.columns.extend(keys),
            }
        }
        lines
    }

    pub fn begin_call(&mut self, call: &'static Location<'static>, is_second: bool) {
        let is_repeated = self.call.replace(call) == Some(call);
        if self.is_call_a_digit.take() != Some(true) || is_second || is_repeated {
            self.break_line();
        }
    }

    pub fn begin_declaration(&mut self, key: u32) {
        let shown = self
            .gaps
            .iter()
            .find(|gap| (gap.0, gap.1) == (self.previous, key));
        (self.declaration, self.shown_gap) = (key, shown.map(|gap| gap.2));
        self.is_column = self.columns.contains(&key);
    }

    /// An outermost array has lines of its own, and an inner one ends the line of its element.
    pub fn mark_array(&mut self, is_inner: bool, is_over: bool) {
        self.is_element_long = is_inner && is_over;
        if !is_inner {
            self.break_line();
        }
    }

    pub fn end_element(&mut self, kinds: u32) {
        if std::mem::take(&mut self.is_element_long) || kinds > 1 || self.is_column {
            self.break_line();
        }
    }

    /// What comes before a text that is drawn now.
    pub fn gap_before(&mut self, layout: Layout, is_in_array: bool) -> &'static str {
        let is_apart = layout == Layout::Lines || layout == Layout::Word && !is_in_array;
        if is_apart {
            self.break_line();
        }
        let gap = self.shown_gap.take().unwrap_or(self.gap);
        (self.gap, self.previous) = (if is_apart { "\n" } else { " " }, self.declaration);
        self.is_element_long |= matches!(layout, Layout::Word | Layout::Lines);
        let is_first = self.is_call_a_digit.is_none();
        self.is_call_a_digit = Some(is_first && layout == Layout::Digit && !is_in_array);
        gap
    }

    fn break_line(&mut self) {
        if !self.gap.is_empty() {
            self.gap = "\n";
        }
    }
}

//! Where the samples break their lines. A reference that reads by the line, or a judge that is
//! handed a hack, wants a drawn input to break them there too.

use std::collections::BTreeMap;

use crate::judge::checked::Trace;

#[derive(Default)]
pub struct Layout {
    /// Whether a line ends between two declarations.
    breaks: BTreeMap<(u32, u32), bool>,
    /// Whether a declaration has a line for each of its values.
    columns: BTreeMap<u32, bool>,
}

impl Layout {
    /// Learns from one reading of `input`. What it has learned before stands.
    pub fn learn(&mut self, trace: &Trace, input: &[u8]) {
        let mut previous = None;
        for &(key, start, end) in &trace.spans {
            let text = input.get(start..end).unwrap_or_default();
            let first = start + text.len() - text.trim_ascii_start().len();
            let words = text
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty())
                .count();
            if words == 0 {
                continue;
            }
            if let Some(previous) = previous.replace(key) {
                let gap = &input[input[..first].trim_ascii_end().len()..first];
                self.breaks
                    .entry((previous, key))
                    .or_insert(gap.contains(&b'\n'));
            }
            if words > 1 {
                let is_a_column = !text.trim_ascii().contains(&b' ');
                self.columns.entry(key).or_insert(is_a_column);
            }
        }
    }

    /// The value of `SOLO_LAYOUT`.
    pub fn text(&self) -> String {
        let gaps = (self.breaks.iter()).map(|((previous, key), &breaks)| {
            format!("{previous}{}{key}", if breaks { '/' } else { '-' })
        });
        let columns = self
            .columns
            .iter()
            .filter(|column| *column.1)
            .map(|(key, _)| format!("{key}|"));
        gaps.chain(columns).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn breaks_are_learned_wherever_the_reader_stops() {
        let input = b"2\n7 3\n4\n";
        for spans in [[(0, 1), (1, 3), (3, 7)], [(0, 2), (2, 4), (4, 8)]] {
            let record = |(key, (start, end))| format!("read\t{key}\t{start}\t{end}\n");
            let records: String = (1..).zip(spans).map(record).collect();
            let mut layout = Layout::default();
            layout.learn(&Trace::parse(&records, Path::new("")), input);
            assert_eq!(layout.text(), "1/2 2-3 3|");
        }
    }
}

//! Drawing an input while it is read, and writing it to the file that `SOLO_INPUT` names.
//!
//! Each kind in the source has choices of its own. `SOLO_TAPE` may name a file of `s` and `v`
//! records, whose choices are then made first. Since each is brought into its range, any edit of a
//! tape gives a valid input.

use super::lines::{Layout, Lines};
use super::plan::{may_be_a_size, Plan};
use super::trace::{self, Trace};
use super::{Site, State};
use crate::random::{style::Style, Lane, Random};
use std::collections::{HashMap, VecDeque};
use std::{env, fmt, fs::File, io::Write};

const LANES: u32 = 8;
/// So many declarations are written out at once, so that a run that is killed has left them.
const PROMPT_DECLARATIONS: usize = 8;
const BACKLOG: usize = 1 << 14;
/// In a large run, a single integer that is read more often than this is a value, not a size.
const SIZE_READS: usize = 16;

/// The choices of one kind in the source.
pub struct Stream {
    key: u32,
    pub random: Random,
    reads: usize,
}

pub struct Drawing {
    pub plan: Plan,
    tape: HashMap<u32, VecDeque<i128>>,
    streams: Vec<Stream>,
    file: File,
    /// What is not yet in the file. Reading has got as far as `next`.
    text: String,
    next: usize,
    written: usize,
    pub lines: Lines,
    /// Whether `is_stdin_empty` has said that more comes, once it has been asked.
    is_more_promised: Option<bool>,
    calls: usize,
    declarations: usize,
    values: usize,
    pub largest: u128,
    /// The largest size in the first call, which is how often the rest may be repeated.
    pub repeats: usize,
}

impl Drawing {
    pub fn from_environment() -> Option<Drawing> {
        let plan = Plan::parse(&env::var("SOLO_DRAW").ok()?).expect("SOLO_DRAW is six numbers");
        let read = |path| std::fs::read_to_string(path).expect("SOLO_TAPE names a file");
        let mut tape = HashMap::<_, VecDeque<_>>::new();
        for record in env::var_os("SOLO_TAPE")
            .map(read)
            .unwrap_or_default()
            .lines()
        {
            let fields = record.get(2..).and_then(|rest| rest.split_once('\t'));
            if let Some((Ok(key), Ok(value))) = fields.map(|it| (it.0.parse(), it.1.parse())) {
                tape.entry(key).or_default().push_back(value);
            }
        }
        Some(Drawing {
            plan,
            tape,
            streams: Vec::new(),
            file: trace::create("SOLO_INPUT").expect("SOLO_INPUT is set"),
            text: String::new(),
            next: 0,
            written: 0,
            lines: Lines::new(&env::var("SOLO_LAYOUT").unwrap_or_default()),
            is_more_promised: None,
            calls: 0,
            declarations: 0,
            values: 0,
            largest: 0,
            repeats: 1,
        })
    }

    pub fn has_text(&self) -> bool {
        self.next < self.text.len()
    }

    pub fn take(&mut self, is_line: bool) -> &str {
        let is_gap = |letter: char| letter == '\n' || !is_line && letter.is_ascii_whitespace();
        let rest = self.text[self.next..].trim_start_matches(is_gap);
        let length = rest.find(is_gap).unwrap_or(rest.len());
        self.next = self.text.len() - rest.len() + length;
        self.is_more_promised = self.is_more_promised.map(|_| false);
        &self.text[self.next - length..self.next]
    }

    pub fn begin_call(&mut self, site: Site) {
        self.calls += 1;
        self.lines.begin_call(site.place, self.calls == 2);
    }

    pub fn end_declaration(&mut self, key: u32, trace: &mut Trace) {
        self.declarations += 1;
        trace.record(format_args!("d\t{key}\t{}", self.written + self.text.len()));
        if self.plan.is_recorded
            || self.declarations <= PROMPT_DECLARATIONS
            || self.text.len() + trace.backlog() > BACKLOG
        {
            self.send(trace);
        }
    }

    pub fn close(&mut self, trace: &mut Trace) {
        self.text.push('\n');
        self.next = self.text.len();
        let bits = u128::BITS - self.largest.leading_zeros();
        trace.record(format_args!("drawn\t{}\t{bits}", self.values));
        self.send(trace);
    }

    fn send(&mut self, trace: &mut Trace) {
        let read = self.text.drain(..self.next);
        (self.file.write_all(read.as_str().as_bytes())).expect("cannot write SOLO_INPUT");
        self.written += std::mem::take(&mut self.next);
        if trace::is_stdin_touched() {
            trace.record(format_args!("stdin"));
        }
        trace.send();
    }

    fn stream(&mut self, key: u32) -> &mut Stream {
        let known = self.streams.iter().position(|stream| stream.key == key);
        let at = known.unwrap_or(self.streams.len());
        if known.is_none() {
            let mut random = self.plan.random(at);
            let lane = |lane| self.tape.remove(&(key | lane)).unwrap_or_default();
            (random.replay, random.made) = ((0..LANES).map(lane).collect(), Some(Vec::new()));
            self.streams.push(Stream {
                key,
                random,
                reads: 0,
            });
        }
        &mut self.streams[at]
    }
}

impl State {
    pub(super) fn drawing(&mut self) -> &mut Drawing {
        self.drawing
            .as_mut()
            .expect("only a run that draws wants text")
    }

    /// The index and the length in the innermost array, if one is being read.
    fn place_in_array(&self) -> Option<(usize, usize)> {
        let (begun, length) = self.frames.iter().rev().find_map(|frame| frame.progress)?;
        Some((begun.max(1) - 1, length.max(begun).max(1)))
    }

    pub(super) fn mark_array(&mut self, is_over: bool) {
        let is_inner = self.place_in_array().is_some();
        self.drawing().lines.mark_array(is_inner, is_over);
    }

    /// Lets `draw` choose for the kind with this `key`, and traces its choices.
    pub(super) fn with_random<T>(&mut self, key: u32, draw: impl FnOnce(&mut Stream) -> T) -> T {
        let is_in_array = self.place_in_array().is_some();
        let drawing = self
            .drawing
            .as_mut()
            .expect("only a run that draws chooses");
        let is_recorded = drawing.plan.is_recorded;
        let stream = drawing.stream(key);
        let drawn = draw(stream);
        stream.reads += 1;
        let mut largest = 0;
        for (lane, value) in stream
            .random
            .made
            .iter_mut()
            .flat_map(|made| made.drain(..))
        {
            let is_single = lane == Lane::Single && !is_in_array;
            largest = value.unsigned_abs().max(largest);
            if let (Some(trace), true) = (&mut self.trace, is_single || is_recorded) {
                let tag = if is_single { 's' } else { 'v' };
                trace.record(format_args!("{tag}\t{}\t{value}", key | lane as u32));
            }
        }
        drawing.largest = drawing.largest.max(largest);
        drawn
    }

    /// Counts `values` against the budget, before they are drawn.
    pub(super) fn spend(&mut self, values: usize) {
        let length = self.place_in_array().map_or(0, |(_, length)| length);
        let drawing = self.drawing();
        drawing.values = drawing.values.saturating_add(values);
        let budget = drawing.plan.budget;
        if drawing.values.max(length) > budget {
            let why = format_args!("takes the input past {budget} values").to_string();
            self.halt("oversized", self.site(), &why);
        }
    }

    pub(super) fn append(&mut self, layout: Layout, text: &str) {
        if !text.is_empty() {
            self.make_room(layout).push_str(text);
        }
    }

    /// The text, with the gap at its end that a text of this layout needs.
    fn make_room(&mut self, layout: Layout) -> &mut String {
        let is_in_array = self.place_in_array().is_some();
        let drawing = self.drawing();
        drawing.text += drawing.lines.gap_before(layout, is_in_array);
        &mut drawing.text
    }

    pub(super) fn draw_integer(
        &mut self,
        least: i128,
        most: i128,
        write: &dyn Fn(&mut String, i128) -> fmt::Result,
    ) {
        if least > most {
            self.give_up(format_args!("has the empty range {least}..={most}"));
        }
        self.spend(1);
        let (key, place) = (self.next_key(), self.place_in_array());
        let drawing = self.drawing();
        let (is_large, repeats) = (drawing.plan.large > 0, drawing.repeats);
        let is_size = place.is_none() && may_be_a_size(least, most);
        let layout = if most < 10 {
            Layout::Digit
        } else {
            Layout::Number
        };
        let most = if is_size {
            most.min(drawing.plan.cap.max(least))
        } else {
            most
        };
        let value = self.with_random(key, |Stream { random, reads, .. }| match place {
            Some(place) => random.value(least, most, place),
            None if is_size && !(is_large && *reads >= SIZE_READS) => random.single(least, most),
            None => {
                let place = (*reads % repeats, repeats);
                let proposal = random.values.propose(&mut random.bits, least, most, place);
                random.choose(Lane::Single, least, most, proposal)
            }
        });
        let _ = write(self.make_room(layout), value);
        let drawing = self.drawing();

        if is_size && drawing.calls <= 1 {
            drawing.repeats = repeats.max(value as usize);
        }
    }

    /// Whether the drawn input ends here; `None` if input is read.
    pub(super) fn draw_end(&mut self, site: Site) -> Option<bool> {
        let drawing = self.drawing.as_mut()?;
        let is_large = drawing.plan.large > 0;
        let has_more = match drawing.is_more_promised {
            _ if drawing.has_text() => return Some(false),
            None if drawing.values > 0 => {
                self.halt("unbounded", site, &"leaves open how much follows")
            }
            None | Some(true) => true,
            Some(false) => self.with_random(0, |Stream { random, .. }| {
                let proposal = Style::Uniform.propose(&mut random.bits, 0, 1, (0, 1));
                random.choose(Lane::Single, 0, i128::from(!is_large), proposal) == 1
            }),
        };
        self.drawing().is_more_promised = Some(has_more);
        Some(!has_more)
    }
}

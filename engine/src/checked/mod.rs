//! What the checked build adds to reading. `cargo solo` makes that build with `--cfg solo_checked`,
//! and no submission holds any of it.
//!
//! It holds the input to the declared shapes. With `SOLO_TRACE` set, it notes in that file what was
//! read where. With `SOLO_DRAW` too, it reads no input: each declaration draws its text, writes it
//! down and reads it back, so branches, loops and dependent bounds need no analysis.

mod drawing;
mod lines;
mod plan;
pub(crate) mod shapes;
mod trace;

use crate::random::{style::Bits, widen, Random};
use crate::stdin;
use crate::text::Integer;
use drawing::Drawing;
use lines::Layout;
use std::fmt::{Display, Write};
use std::ops::RangeInclusive;
use std::panic::Location;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use trace::Trace;

/// A declaration, or an `assume!`, in the solution's source.
#[derive(Clone, Copy)]
struct Site {
    place: &'static Location<'static>,
    text: &'static str,
}

/// A declaration or an array that is being read.
struct Frame {
    site: Site,
    /// Tells it from the program's others, in every run.
    key: u32,
    /// How many kinds have been read in it, or in its present element.
    kinds: u32,
    /// For an array, how many elements are begun, and of how many.
    progress: Option<(usize, usize)>,
}

/// The reads of one `Total`.
struct Sum {
    key: u32,
    reads: usize,
    sum: u128,
}

#[derive(Default)]
struct State {
    frames: Vec<Frame>,
    sums: Vec<Sum>,
    trace: Option<Trace>,
    drawing: Option<Drawing>,
}

static STATE: Mutex<Option<State>> = Mutex::new(None);

fn with<T>(work: impl FnOnce(&mut State) -> T) -> T {
    let mut state: MutexGuard<_> = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    work(state.get_or_insert_with(State::start))
}

extern "C" fn at_exit() {
    // Whoever ends the program while holding the state has closed it.
    let mut state = match STATE.try_lock() {
        Ok(state) => state,
        Err(TryLockError::Poisoned(state)) => state.into_inner(),
        Err(TryLockError::WouldBlock) => return,
    };
    if let Some(state) = &mut *state {
        // A panic has left its frames. Only a reader that met bad input exits within one.
        if let Some(site) = state.frames.last().map(|frame| frame.site) {
            eprintln!("note: `{}` is declared at {}", site.text, site.line());
            state.note_halt("refused", site, &"does not fit the input");
        }
        state.close();
    }
}

impl Site {
    #[track_caller]
    fn here(text: &'static str) -> Site {
        let place = Location::caller();
        Site { place, text }
    }

    fn line(self) -> String {
        format!("{}:{}", self.place.file(), self.place.line())
    }
}

/// The low three bits stay free for a lane.
fn mix(key: u32, part: u32) -> u32 {
    Bits(u64::from(key) << 32 | u64::from(part)).word() as u32 & !7
}

impl State {
    fn start() -> State {
        extern "C" {
            fn atexit(callback: extern "C" fn()) -> i32;
        }
        // SAFETY: the callback is a plain function, and does not unwind.
        unsafe { atexit(at_exit) };
        State {
            trace: Trace::from_environment(),
            drawing: Drawing::from_environment(),
            ..State::default()
        }
    }

    /// The key of the next kind in the innermost frame.
    fn next_key(&mut self) -> u32 {
        self.frames.last_mut().map_or(0, |frame| {
            frame.kinds += 1;
            mix(frame.key, frame.kinds)
        })
    }

    #[track_caller]
    fn site(&self) -> Site {
        let unknown = Site::here("a read outside `input!`");
        self.frames.last().map_or(unknown, |frame| frame.site)
    }

    /// Whether a kind that is about to be read has to draw its text first.
    fn wants_text(&mut self, is_stdin: bool) -> bool {
        is_stdin && self.drawing.as_mut().map_or(false, |it| !it.has_text())
    }

    fn note_halt(&mut self, kind: &str, site: Site, why: &dyn Display) {
        if let Some(trace) = &mut self.trace {
            trace.site(format_args!("halt\t{kind}"), site, why);
        }
    }

    /// Ends the run, because the input is no test or cannot be drawn.
    fn halt(&mut self, kind: &str, site: Site, why: &dyn Display) -> ! {
        self.note_halt(kind, site, why);
        self.close();
        stdin::fail(format!("{}: `{}` {why}", site.line(), site.text))
    }

    /// Ends a run in which nothing that could be drawn meets the declaration.
    fn give_up(&mut self, why: impl Display) -> ! {
        self.halt("unmet", self.site(), &why)
    }

    fn close(&mut self) {
        if let Some(mut trace) = self.trace.take() {
            match &mut self.drawing {
                Some(drawing) => drawing.close(&mut trace),
                None => trace.close_reading(),
            }
        }
    }

    /// The drawn text's next token, or the rest of its line. `None` if input is read, not drawn.
    fn take(&mut self, is_line: bool) -> Option<String> {
        if self.wants_text(true) {
            self.halt("unbounded", self.site(), &"has no bounds");
        }
        Some(self.drawing.as_mut()?.take(is_line).to_owned())
    }
}

/// Called by each `input!` that reads standard input.
#[track_caller]
pub fn begin_call() {
    let site = Site::here("");
    with(|state| match (&mut state.drawing, &mut state.trace) {
        _ if !state.frames.is_empty() => {}
        (Some(drawing), _) => drawing.begin_call(site),
        (None, Some(trace)) => trace.call(site),
        (None, None) => {}
    });
}

/// Lives while one declaration is read.
pub struct Declaration(());

impl Declaration {
    /// `name` is its pattern.
    #[track_caller]
    pub fn enter(name: &'static str) -> Declaration {
        let site = Site::here(name);
        let place = mix(site.place.line(), site.place.column());
        let named = name.bytes().chain(site.place.file().bytes());
        let key = mix(
            place,
            named.fold(0, |hash, byte| hash.wrapping_mul(31) ^ u32::from(byte)),
        );
        with(|state| {
            if let (Some(drawing), true) = (&mut state.drawing, state.frames.is_empty()) {
                drawing.lines.begin_declaration(key);
            }
            state.frames.push(Frame {
                site,
                key,
                kinds: 0,
                progress: None,
            })
        });
        Declaration(())
    }
}

impl Drop for Declaration {
    fn drop(&mut self) {
        with(|state| {
            let frame = state.frames.pop().filter(|_| state.frames.is_empty());
            match (frame, &mut state.drawing, &mut state.trace) {
                _ if std::thread::panicking() => {}
                (Some(frame), Some(drawing), Some(trace)) => {
                    drawing.end_declaration(frame.key, trace)
                }
                (Some(frame), None, Some(trace)) => trace.end_declaration(frame.key),
                _ => {}
            }
        });
    }
}

/// Lives while an array is read. It does nothing for text that is drawn already.
pub(crate) struct Array {
    is_drawn: bool,
}

impl Array {
    pub fn enter(length: usize) -> Array {
        with(|state| {
            let is_drawn = state.wants_text(true);
            let frame = Frame {
                site: state.site(),
                key: state.next_key(),
                kinds: 0,
                progress: Some((0, length)),
            };
            if is_drawn {
                state.mark_array(false);
            }
            state.frames.push(frame);
            Array { is_drawn }
        })
    }

    pub fn around<T>(self, mut elements: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || {
            self.step();
            elements.next()
        })
    }

    /// Comes before each element, and after the last.
    fn step(&self) {
        with(|state| {
            if let Some(Frame {
                kinds,
                progress: Some((begun, _)),
                ..
            }) = state.frames.last_mut()
            {
                if let (Some(drawing), true) = (&mut state.drawing, self.is_drawn && *begun > 0) {
                    drawing.lines.end_element(*kinds);
                }
                (*kinds, *begun) = (0, *begun + 1);
            }
        });
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        with(|state| {
            state.frames.pop();
            if self.is_drawn {
                state.mark_array(true);
            }
        });
    }
}

/// Ends the run unless the condition `holds`.
#[track_caller]
pub fn assume(holds: bool, condition: &'static str) {
    let site = Site::here(condition);
    if !holds {
        with(|state| state.halt("refused", site, &"does not hold"));
    }
}

/// Prints the answers so far, then `error: MESSAGE`, and exits with status 1. The solution has
/// called its input bad, so that is no test.
#[track_caller]
pub fn fail(message: impl Display) -> ! {
    let (site, message) = (Site::here("fail"), message.to_string());
    with(|state| {
        state.note_halt("refused", site, &format_args!("says: {message}"));
        state.close();
    });
    stdin::fail(message)
}

/// Whether only blanks remain. A drawn input has one case or a few, if this is asked before each.
#[track_caller]
pub fn is_stdin_empty() -> bool {
    let site = Site::here("is_stdin_empty()");
    with(|state| state.draw_end(site)).unwrap_or_else(stdin::is_stdin_empty)
}

pub(crate) fn read_integer<T: Integer>(range: RangeInclusive<T>) -> T {
    let take = |least, most, is_bounded: bool| {
        with(|state| {
            if is_bounded && state.wants_text(true) {
                state.draw_integer(least, most, &|text, value| write!(text, "{value}"));
            }
            state.take(false)
        })
    };
    let (least, most) = range.clone().into_inner();
    match take(widen(least), widen(most), most != *T::RANGE.end()) {
        Some(word) => read_back(&word, word.parse().ok().filter(|it| range.contains(it))),
        None => stdin::read_integer(range),
    }
}

pub(crate) fn read_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
    match take_word() {
        Some(word) => read_back(&word, parse(&word)),
        None => stdin::read_word(expected, parse),
    }
}

pub(crate) fn read_line() -> String {
    with(|state| state.take(true)).unwrap_or_else(stdin::read_line)
}

fn take_word() -> Option<String> {
    with(|state| state.take(false))
}

fn read_back<T>(word: &str, value: Option<T>) -> T {
    value.unwrap_or_else(|| {
        refuse(&format_args!(
            "cannot read {word:?}, which was drawn for it"
        ))
    })
}

fn refuse(why: &dyn Display) -> ! {
    with(|state| state.halt("refused", state.site(), why));
    unreachable!()
}

/// Runs `draw` if the kind that is about to be read has to draw its text first.
fn if_wanted(is_stdin: bool, draw: impl FnOnce(&mut State)) {
    with(|state| state.wants_text(is_stdin).then(|| draw(state)));
}

pub(crate) fn draw_integer(is_stdin: bool, (least, most): (i128, i128)) {
    if_wanted(is_stdin, |state| {
        state.draw_integer(least, most, &|text, value| match i64::try_from(value) {
            Ok(quicker) => write!(text, "{quicker}"),
            Err(_) => write!(text, "{value}"),
        })
    });
}

/// With three decimals, or as many more as it takes to have a choice.
pub(crate) fn draw_float(is_stdin: bool, range: RangeInclusive<f64>) {
    let (least, most) = range.into_inner();
    let mut scales = (3..=18).map(|decimals| 10_f64.powi(decimals));
    let scale = scales
        .find(|scale| (most - least) * scale >= 10.0)
        .unwrap_or(1.0);
    let (first, last) = (
        (least * scale).floor() as i128,
        (most * scale).ceil() as i128,
    );
    if_wanted(is_stdin, |state| {
        state.draw_integer(first, last, &|text, value| {
            write!(text, "{}", (value as f64 / scale).max(least).min(most))
        })
    });
}

pub(crate) fn draw_char(is_stdin: bool, range: RangeInclusive<char>) {
    let (least, most) = ((*range.start()).max('!'), *range.end());
    if_wanted(is_stdin, |state| {
        state.draw_integer(least as i128, most as i128, &|text, code| {
            text.write_char(char::from_u32(code as u32).unwrap_or(least))
        })
    });
}

/// Lets a kind of the user's own draw its text, if it knows how.
pub(crate) fn draw_own(is_stdin: bool, draw_text: &dyn Fn(&mut Random) -> Option<String>) {
    if_wanted(is_stdin, |state| {
        let key = state.next_key();
        match state.with_random(key, |stream| draw_text(&mut stream.random)) {
            Some(text) => {
                let values = text
                    .split_whitespace()
                    .map(|word| word.len() / 20 + 1)
                    .sum();
                let is_block = text.trim_end().contains('\n');
                let layout = if is_block {
                    Layout::Lines
                } else {
                    Layout::Word
                };
                state.spend(values);
                state.append(layout, text.trim_end());
            }
            None => state
                .frames
                .iter_mut()
                .rev()
                .take(1)
                .for_each(|it| it.kinds -= 1),
        }
    });
}

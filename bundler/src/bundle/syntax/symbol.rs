//! Interned text, so that tokens are cheap to copy and can be matched against string patterns.

use std::cell::RefCell;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

pub type Symbol = &'static str;

/// Shared by all threads, so that `--watch` leaks each distinct text once and not once a run.
static ALL: LazyLock<Mutex<FxHashSet<Symbol>>> = LazyLock::new(Mutex::default);

thread_local! {
    static SEEN: RefCell<FxHashSet<Symbol>> = RefCell::default();
}

pub fn intern(text: &str) -> Symbol {
    SEEN.with_borrow_mut(|seen| {
        if let Some(&symbol) = seen.get(text) {
            return symbol;
        }
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let symbol = all
            .get(text)
            .copied()
            .unwrap_or_else(|| Box::leak(text.into()));
        all.insert(symbol);
        seen.insert(symbol);
        symbol
    })
}

/// A name as rustc compares it: an accent may be written as a character of its own.
pub fn identifier(text: &str) -> Symbol {
    match text.is_ascii() {
        true => intern(text),
        false => intern(&text.nfc().collect::<String>()),
    }
}

//! Work that starts before it is known to be wanted.

use std::cell::RefCell;
use std::panic;
use std::sync::{Arc, Once, OnceLock};

thread_local! {
    static FOLLOWED: RefCell<Option<Speculation>> = const { RefCell::new(None) };
}

/// That Cargo's check will find what it found last time. Bundling goes ahead on that while the
/// check runs, and its result counts only if the bet is won.
#[derive(Clone, Debug, Default)]
pub struct Speculation(Option<Arc<OnceLock<bool>>>);

impl Speculation {
    /// One that has yet to be settled. The default one is won from the start.
    pub fn open() -> Self {
        Self(Some(Arc::default()))
    }

    /// Only the first call counts.
    pub fn settle(&self, is_won: bool) {
        self.0.iter().for_each(|outcome| _ = outcome.set(is_won));
    }

    pub fn is_lost(&self) -> bool {
        (self.0.as_ref()).is_some_and(|outcome| outcome.get() == Some(&false))
    }

    /// Waits until it is settled.
    pub fn is_won(&self) -> bool {
        self.0.as_ref().is_none_or(|outcome| *outcome.wait())
    }

    /// Keeps a panic of this thread quiet if the bet is lost: it may have read code that rustc rejects.
    pub fn follow(&self) {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if FOLLOWED
                    .with_borrow(|speculation| speculation.as_ref().is_none_or(Speculation::is_won))
                {
                    report(panic);
                }
            }));
        });
        FOLLOWED.set(Some(self.clone()));
    }
}

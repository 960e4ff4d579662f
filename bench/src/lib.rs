//! What the timed programs have in common.

/// Calls the function that the first argument names. It goes through a pointer, so that each is
/// optimised on its own, as a submission's `main` is.
#[macro_export]
macro_rules! dispatch {
    ($($workload:ident),*) => {
        let workload: fn() = match std::env::args().nth(1).as_deref() {
            $(Some(stringify!($workload)) => $workload,)*
            other => panic!("no workload {other:?}"),
        };
        std::hint::black_box(workload)()
    };
}

/// A number that depends on the word's length and its text.
#[inline]
pub fn weigh(word: &str) -> usize {
    word.len() + usize::from(word.as_bytes()[0])
}

/// Signed integers of every bit length, cheap to make.
pub fn mixed_integers(count: usize) -> impl Iterator<Item = i64> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count)
        .map(move |_| random.i64(..))
        .map(|bits| bits >> (bits & 63))
}

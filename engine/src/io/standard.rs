//! Tells std's handles from other streams, so that a reader or a writer of one can share it.

use std::any::TypeId;
use std::io::{BufReader, Stdin, StdinLock, Stdout, StdoutLock};
use std::marker::PhantomData;

/// The id of `T` with all its lifetimes taken to be `'static`.
#[inline]
fn id_of<T>() -> TypeId {
    trait Identified {
        fn id(&self) -> TypeId
        where
            Self: 'static;
    }
    impl<T> Identified for PhantomData<T> {
        #[inline]
        fn id(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }
    // SAFETY: it holds nothing that could be outlived.
    unsafe {
        std::mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(&PhantomData::<T>)
    }
    .id()
}

/// Whether `T` is a `Handle`, or a reference to one.
#[inline]
fn is_handle<T, Handle>() -> bool {
    [
        id_of::<Handle>(),
        id_of::<&Handle>(),
        id_of::<&mut Handle>(),
    ]
    .contains(&id_of::<T>())
}

/// Whether `source` can be dropped, and standard input read in its place.
#[inline]
pub fn is_stdin<R>(source: &R) -> bool {
    fn is_empty_buffer<R, Handle: std::io::Read>(source: &R) -> bool {
        // SAFETY: it is that type.
        let buffer = || unsafe { &*(source as *const R).cast::<BufReader<Handle>>() }.buffer();
        id_of::<R>() == id_of::<BufReader<Handle>>() && buffer().is_empty()
    }
    is_handle::<R, Stdin>()
        || id_of::<R>() == id_of::<StdinLock>()
        || is_empty_buffer::<R, Stdin>(source)
        || is_empty_buffer::<R, StdinLock>(source)
}

/// Whether `R` borrows the lock of standard input, which can then not be taken again.
#[inline]
pub fn is_borrowed_lock<R>() -> bool {
    id_of::<R>() == id_of::<&mut StdinLock>()
}

/// The lock of standard input, if `source` borrows that.
#[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
#[inline]
pub fn as_stdin_lock<R>(source: &mut R) -> Option<&mut StdinLock<'static>> {
    // SAFETY: it is that type, and what a lock guards lives for ever.
    is_borrowed_lock::<R>().then(|| unsafe { &mut **(source as *mut R).cast::<&mut StdinLock>() })
}

#[inline]
pub fn is_stdout<W>() -> bool {
    is_handle::<W, Stdout>() || is_handle::<W, StdoutLock>()
}

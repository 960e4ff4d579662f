//! Where a program stands among the processes of a terminal.

/// The process group of a program that is started.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// A new one, so that all its descendants can be killed at once.
    Own,
    /// Its parent's, so that it may read the terminal and gets its Ctrl-C.
    Inherited,
}

//! Helpers shared by the snapshot and end-to-end tests.

//! Runs a bundle as an online judge would.

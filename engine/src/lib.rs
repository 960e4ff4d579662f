//! Modular contest solvers with fast input and output.

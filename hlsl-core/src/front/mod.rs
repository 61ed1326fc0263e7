//! The front end: source text in, a checked program out.
//!
//! `preprocess` makes tokens, `syntax` parses them, and `check` turns the syntax tree into `typed`, in which every
//! name is resolved and every conversion is explicit. Later stages read only `typed`. Before parsing, `prune`
//! may leave out what an earlier compilation has checked.

pub(crate) mod check;
pub(crate) mod preprocess;
pub(crate) mod prune;
pub(crate) mod syntax;
pub(crate) mod typed;

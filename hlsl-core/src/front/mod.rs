//! The front end: source text in, a checked program out.
//!
//! `preprocess` makes tokens, `syntax` parses them, and `check` turns the syntax tree into `typed`, in which every
//! name is resolved and every conversion is explicit. Later stages read only `typed`.

pub(crate) mod check;
pub(crate) mod preprocess;
pub(crate) mod syntax;
pub(crate) mod typed;

//! What every stage needs: source files and spans, interned names, arenas, diagnostics and limits.
//! It imports nothing else of this crate.

pub(crate) mod diagnostic;
pub(crate) mod handle;
pub(crate) mod limits;
pub(crate) mod lint;
pub(crate) mod source;
pub(crate) mod stage;
pub(crate) mod symbol;

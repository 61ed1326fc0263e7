//! What every stage needs: source files and spans, interned names, arenas, diagnostics and limits.
//!
//! It imports nothing else of this crate. Its own modules import one way, in this order: `handle`, `limits`, `order`,
//! `stage`, `symbol`, `lint`, `source`, `diagnostic`.

pub(crate) mod diagnostic;
pub(crate) mod handle;
pub(crate) mod limits;
pub(crate) mod lint;
pub(crate) mod order;
pub(crate) mod source;
pub(crate) mod stage;
pub(crate) mod symbol;

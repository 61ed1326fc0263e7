//! What a shader promises its host: bindings, byte layouts and stage variables.
//!
//! It is computed once from the checked program. Lowering and reflection both read it, so they cannot disagree.

pub(crate) mod layout;
pub(crate) mod resources;
pub(crate) mod stage_io;

//! Computes what a shader and its host must agree on: bindings, byte layouts and stage variables.
//!
//! The checked program goes in. [`resources`] gives every descriptor its set and binding, [`layout`] gives every member
//! of a buffer its offset, and [`stage_io`] gives every input and output its location or built-in. All follow DXC's
//! rules. Lowering and reflection both read these results, so they cannot disagree.

pub(crate) mod calls;
pub(crate) mod layout;
pub(crate) mod resources;
pub(crate) mod stage_io;

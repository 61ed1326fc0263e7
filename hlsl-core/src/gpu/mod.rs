//! What HLSL and the IR have in common, because it describes the GPU and not a language: numbers and their
//! arithmetic, kinds of resource, and byte layouts. It lets the IR know nothing of HLSL.

pub(crate) mod hints;
pub(crate) mod image_format;
pub(crate) mod layout;
pub(crate) mod number;
pub(crate) mod operation;
pub(crate) mod raw;
pub(crate) mod resource;
pub(crate) mod resource_names;

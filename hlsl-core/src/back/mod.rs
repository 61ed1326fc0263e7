//! The back ends: IR that the passes have finished goes in, and a module for a graphics API comes out.

pub(crate) mod spirv;
#[cfg(feature = "wgsl")]
pub(crate) mod wgsl;

//! Descriptions of the colour targets that a pixel shader writes. The macro generates them as `COLOR_TARGETS`.

use crate::layout::Texel;

/// One output of a pixel shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ColorTarget {
    /// Its name in HLSL. A result has the name of its function.
    pub name: &'static str,
    /// The index of its attachment.
    pub location: u32,
    /// It is 1 for the second source of dual-source blending, and otherwise 0.
    pub blend_index: u32,
    /// Whether the attachment's format must hold floats, or signed or unsigned integers.
    pub texel: Texel,
    /// How many components are written. Any further ones of the attachment are undefined unless they are masked.
    pub components: u8,
}

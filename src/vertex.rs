//! Descriptions of the vertex buffers that a vertex shader reads.
//!
//! The macro generates them as `VERTEX_BUFFERS`, with the same offsets as the `VertexInput` and `InstanceInput`
//! structs.

use crate::format::Format;

/// The contents of one vertex buffer. Its binding is its index in the module's `VERTEX_BUFFERS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The size of the generated struct.
    pub stride: u32,
    /// Whether it steps once for each instance, not each vertex.
    pub per_instance: bool,
    /// An attribute for each location. A matrix or an array takes several.
    pub attributes: &'static [VertexAttribute],
}

/// One location of a vertex shader's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// Its name in HLSL.
    pub name: &'static str,
    /// Its location.
    pub location: u32,
    /// Its offset in the generated struct.
    pub offset: u32,
    /// How it is stored.
    pub format: Format,
}

//! HLSL's built-in object types: resources, and the other things that are not plain data.

use super::{Scalar, Type};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::Access;
use crate::gpu::resource::BufferKind;
use crate::gpu::resource::Dimension;
use crate::gpu::resource::TextureKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Object {
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    Buffer(Buffer),
    AccelerationStructure,
    RayQuery {
        flags: u32,
    },
    /// `InputPatch` and `OutputPatch`. It acts as an array.
    Patch {
        is_output: bool,
        element: Type,
        length: u32,
    },
    Stream {
        topology: StreamTopology,
        element: Type,
    },
    /// `ResourceDescriptorHeap[i]` or `SamplerDescriptorHeap[i]`, before it converts to a resource type.
    HeapEntry(Heap),
    /// `vk::BufferPointer`. An alignment of 0 asks for the pointee's own.
    BufferPointer {
        pointee: Type,
        alignment: u32,
    },
}

impl Object {
    /// Whether a global of this type takes a descriptor.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Sampler { .. } | Self::Buffer(_) | Self::AccelerationStructure)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Heap {
    Resource,
    Sampler,
}

/// Anything that is an image to Vulkan, which includes `Buffer<T>` and `SubpassInput<T>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub kind: TextureKind,
    /// Up to four scalars of one type: a scalar, a vector, or a small struct or matrix.
    pub texel: Type,
}

impl Texture {
    /// Direct3D 9's `sampler2D` and its kin.
    pub fn combined(dimension: Dimension) -> Self {
        let kind = TextureKind { dimension, arrayed: false, multisampled: false, access: Access::Read, combined: true };
        Self { kind, texel: Type::vector(Scalar::Float, 4) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Buffer {
    pub kind: BufferKind,
    /// The element of a byte-address buffer is `uint`.
    pub element: Type,
    /// The order matters only for an element that is itself a matrix.
    pub order: MatrixOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StreamTopology {
    Point,
    Line,
    Triangle,
}

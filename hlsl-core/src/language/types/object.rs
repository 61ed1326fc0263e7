//! HLSL's built-in object types: resources, and the other things that are not plain data.

use super::{Scalar, Type};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::{Access, BufferKind, Dimension, TextureKind};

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
    pub fn qualifiers(self) -> Qualifiers {
        match self {
            Self::Texture(texture) => texture.qualifiers,
            Self::Buffer(buffer) => buffer.qualifiers,
            _ => Qualifiers::NONE,
        }
    }

    /// The same object with other qualifiers. Only textures and buffers have any.
    pub fn with_qualifiers(self, qualifiers: Qualifiers) -> Self {
        match self {
            Self::Texture(texture) => Self::Texture(Texture { qualifiers, ..texture }),
            Self::Buffer(buffer) => {
                Self::Buffer(Buffer { qualifiers: Qualifiers { format: None, ..qualifiers }, ..buffer })
            }
            other => other,
        }
    }

    /// Whether a global of this type takes a descriptor.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Sampler { .. } | Self::Buffer(_) | Self::AccelerationStructure)
    }

    /// Whether it is a resource that shaders can write.
    pub fn is_writable(self) -> bool {
        match self {
            Self::Texture(texture) => texture.kind.access != Access::Read,
            Self::Buffer(buffer) => buffer.kind.is_writable(),
            _ => false,
        }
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
    pub qualifiers: Qualifiers,
}

impl Texture {
    /// Direct3D 9's `sampler2D` and its kin.
    pub fn combined(dimension: Dimension) -> Self {
        let kind = TextureKind { dimension, arrayed: false, multisampled: false, access: Access::Read, combined: true };
        Self { kind, texel: Type::vector(Scalar::Float, 4), qualifiers: Qualifiers::NONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Buffer {
    pub kind: BufferKind,
    /// The element of a byte-address buffer is `uint`.
    pub element: Type,
    /// The order matters only for an element that is itself a matrix.
    pub order: MatrixOrder,
    pub qualifiers: Qualifiers,
}

/// What a declaration says of a resource beyond its kind and contents.
///
/// They are part of the type, so that they follow it through typedefs and fields, and reach a descriptor that is taken
/// from a heap. Types that differ only in them convert to each other for free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Qualifiers {
    /// It is `globallycoherent`.
    pub is_coherent: bool,
    /// The format that `vk::image_format` states.
    pub format: Option<spirv::ImageFormat>,
}

impl Qualifiers {
    pub const NONE: Self = Self { is_coherent: false, format: None };

    /// These with `more` added. A format of `more` takes the place of an earlier one.
    pub fn with(self, more: Self) -> Self {
        Self { is_coherent: self.is_coherent || more.is_coherent, format: more.format.or(self.format) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StreamTopology {
    Point,
    Line,
    Triangle,
}

//! HLSL's built-in object types: resources, and the other things that are not plain data.

use super::{MatrixOrder, Scalar, Type};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

/// Whatever is an image to Vulkan: `Buffer<T>` and `SubpassInput<T>` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub kind: TextureKind,
    /// Up to four scalars of one type: a scalar, a vector, or a small struct or matrix.
    pub texel: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: Access,
    /// It carries its own sampler: `vk::SampledTexture2D`, and glslang's `sampler2D`.
    pub combined: bool,
}

impl Texture {
    /// Direct3D 9's `sampler2D` and its kin.
    pub fn combined(dimension: Dimension) -> Self {
        let kind = TextureKind { dimension, arrayed: false, multisampled: false, access: Access::Read, combined: true };
        Self { kind, texel: Type::vector(Scalar::Float, 4) }
    }
}

impl TextureKind {
    pub fn has_levels(self) -> bool {
        self.access == Access::Read
            && !self.multisampled
            && !matches!(self.dimension, Dimension::Buffer | Dimension::Subpass)
    }

    /// The components of a coordinate, with the array layer.
    pub fn coordinate_lanes(self) -> u8 {
        self.dimension.coordinates() + u8::from(self.arrayed)
    }

    /// The components of its size, with the number of layers. A cube's is that of one face.
    pub fn size_lanes(self) -> u8 {
        self.coordinate_lanes() - u8::from(self.dimension == Dimension::Cube)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
    Subpass,
}

impl Dimension {
    /// The components of a coordinate, without the array layer.
    pub fn coordinates(self) -> u8 {
        match self {
            Self::D1 | Self::Buffer => 1,
            Self::D2 | Self::Subpass => 2,
            Self::D3 | Self::Cube => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Buffer {
    pub kind: BufferKind,
    /// `uint` for a byte-address buffer.
    pub element: Type,
    /// For an element that is itself a matrix.
    pub order: MatrixOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BufferKind {
    /// `ConstantBuffer<T>` and `cbuffer`.
    Constant,
    /// `TextureBuffer<T>` and `tbuffer`.
    Texture,
    Structured(Access),
    Append,
    Consume,
    ByteAddress(Access),
}

impl BufferKind {
    /// Whether it holds a run of elements, not just one.
    pub fn is_array(self) -> bool {
        !matches!(self, Self::Constant | Self::Texture)
    }

    pub fn is_writable(self) -> bool {
        match self {
            Self::Constant | Self::Texture => false,
            Self::Structured(access) | Self::ByteAddress(access) => access != Access::Read,
            Self::Append | Self::Consume => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StreamTopology {
    Point,
    Line,
    Triangle,
}

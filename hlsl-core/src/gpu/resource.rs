//! The kinds of image and buffer, and where a resource is bound.

use crate::base::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

/// Where `vk::nonwritable` and `vk::nonreadable` say that a shader does less with a resource than its type allows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AccessPromises {
    pub never_written: Option<Span>,
    pub never_read: Option<Span>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DescriptorPlace {
    Slot { set: u32, binding: u32 },
    PushConstant,
    ShaderRecord,
}

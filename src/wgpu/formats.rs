//! Converts a [`Format`] into wgpu's texture or vertex format, or `None` where wgpu has none.

use super::wgpu::{TextureFormat, VertexFormat};

use crate::format::{Component, Format};

macro_rules! by_count {
    ($format:ident, $enum:ident, $($count:literal $name:ident),*) => {
        match $format.count {
            $($count => Some($enum::$name),)*
            _ => None,
        }
    };
}

pub(super) fn texture_format(format: Format) -> Option<TextureFormat> {
    match format.component {
        Component::Unorm8 => by_count!(format, TextureFormat, 1 R8Unorm, 2 Rg8Unorm, 4 Rgba8Unorm),
        Component::Snorm8 => by_count!(format, TextureFormat, 1 R8Snorm, 2 Rg8Snorm, 4 Rgba8Snorm),
        Component::Uint8 => by_count!(format, TextureFormat, 1 R8Uint, 2 Rg8Uint, 4 Rgba8Uint),
        Component::Sint8 => by_count!(format, TextureFormat, 1 R8Sint, 2 Rg8Sint, 4 Rgba8Sint),
        Component::Unorm16 => by_count!(format, TextureFormat, 1 R16Unorm, 2 Rg16Unorm, 4 Rgba16Unorm),
        Component::Snorm16 => by_count!(format, TextureFormat, 1 R16Snorm, 2 Rg16Snorm, 4 Rgba16Snorm),
        Component::Uint16 => by_count!(format, TextureFormat, 1 R16Uint, 2 Rg16Uint, 4 Rgba16Uint),
        Component::Sint16 => by_count!(format, TextureFormat, 1 R16Sint, 2 Rg16Sint, 4 Rgba16Sint),
        Component::Float16 => by_count!(format, TextureFormat, 1 R16Float, 2 Rg16Float, 4 Rgba16Float),
        Component::Uint32 => by_count!(format, TextureFormat, 1 R32Uint, 2 Rg32Uint, 4 Rgba32Uint),
        Component::Sint32 => by_count!(format, TextureFormat, 1 R32Sint, 2 Rg32Sint, 4 Rgba32Sint),
        Component::Float32 => by_count!(format, TextureFormat, 1 R32Float, 2 Rg32Float, 4 Rgba32Float),
        Component::Uint64 => by_count!(format, TextureFormat, 1 R64Uint),
        Component::Unorm10_10_10_2 => Some(TextureFormat::Rgb10a2Unorm),
        Component::Uint10_10_10_2 => Some(TextureFormat::Rgb10a2Uint),
        Component::Float11_11_10 => Some(TextureFormat::Rg11b10Ufloat),
        Component::Sint64 | Component::Float64 => None,
    }
}

pub(super) fn vertex_format(format: Format) -> Option<VertexFormat> {
    match format.component {
        Component::Unorm8 => by_count!(format, VertexFormat, 1 Unorm8, 2 Unorm8x2, 4 Unorm8x4),
        Component::Snorm8 => by_count!(format, VertexFormat, 1 Snorm8, 2 Snorm8x2, 4 Snorm8x4),
        Component::Uint8 => by_count!(format, VertexFormat, 1 Uint8, 2 Uint8x2, 4 Uint8x4),
        Component::Sint8 => by_count!(format, VertexFormat, 1 Sint8, 2 Sint8x2, 4 Sint8x4),
        Component::Unorm16 => by_count!(format, VertexFormat, 1 Unorm16, 2 Unorm16x2, 4 Unorm16x4),
        Component::Snorm16 => by_count!(format, VertexFormat, 1 Snorm16, 2 Snorm16x2, 4 Snorm16x4),
        Component::Uint16 => by_count!(format, VertexFormat, 1 Uint16, 2 Uint16x2, 4 Uint16x4),
        Component::Sint16 => by_count!(format, VertexFormat, 1 Sint16, 2 Sint16x2, 4 Sint16x4),
        Component::Float16 => by_count!(format, VertexFormat, 1 Float16, 2 Float16x2, 4 Float16x4),
        Component::Uint32 => by_count!(format, VertexFormat, 1 Uint32, 2 Uint32x2, 3 Uint32x3, 4 Uint32x4),
        Component::Sint32 => by_count!(format, VertexFormat, 1 Sint32, 2 Sint32x2, 3 Sint32x3, 4 Sint32x4),
        Component::Float32 => by_count!(format, VertexFormat, 1 Float32, 2 Float32x2, 3 Float32x3, 4 Float32x4),
        Component::Float64 => by_count!(format, VertexFormat, 1 Float64, 2 Float64x2, 3 Float64x3, 4 Float64x4),
        Component::Unorm10_10_10_2 => Some(VertexFormat::Unorm10_10_10_2),
        Component::Uint64 | Component::Sint64 | Component::Uint10_10_10_2 | Component::Float11_11_10 => None,
    }
}

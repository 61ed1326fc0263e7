//! Converts a generated `VERTEX_BUFFERS` into Vulkan's vertex input state, and a [`Format`] into Vulkan's.

use alloc::vec::Vec;

use ash::vk;

use crate::format::{Component, Format};
use crate::vertex::VertexBuffer;

/// The vertex input of a pipeline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VertexInput {
    /// A binding for each buffer.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// An attribute for each location.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    /// Describes a generated `VERTEX_BUFFERS`. Each buffer's binding is its index.
    pub fn new(buffers: &[VertexBuffer]) -> Self {
        let mut input = Self::default();
        for (buffer, binding) in buffers.iter().zip(0..) {
            let input_rate =
                if buffer.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
            input.bindings.push(vk::VertexInputBindingDescription { binding, stride: buffer.stride, input_rate });
            input.attributes.extend(buffer.attributes.iter().map(|attribute| vk::VertexInputAttributeDescription {
                location: attribute.location,
                binding,
                format: attribute.format.into(),
                offset: attribute.offset,
            }));
        }
        input
    }

    /// The state for a pipeline's description.
    pub fn info(&self) -> vk::PipelineVertexInputStateCreateInfo<'_> {
        let info = vk::PipelineVertexInputStateCreateInfo::default();
        info.vertex_binding_descriptions(&self.bindings).vertex_attribute_descriptions(&self.attributes)
    }
}

impl From<Format> for vk::Format {
    fn from(format: Format) -> Self {
        macro_rules! by_count {
            ($($name:ident)*) => {
                *[$(Self::$name),*].get(usize::from(format.count).wrapping_sub(1)).unwrap_or(&Self::UNDEFINED)
            };
        }
        match format.component {
            Component::Unorm8 => by_count!(R8_UNORM R8G8_UNORM R8G8B8_UNORM R8G8B8A8_UNORM),
            Component::Snorm8 => by_count!(R8_SNORM R8G8_SNORM R8G8B8_SNORM R8G8B8A8_SNORM),
            Component::Uint8 => by_count!(R8_UINT R8G8_UINT R8G8B8_UINT R8G8B8A8_UINT),
            Component::Sint8 => by_count!(R8_SINT R8G8_SINT R8G8B8_SINT R8G8B8A8_SINT),
            Component::Unorm16 => by_count!(R16_UNORM R16G16_UNORM R16G16B16_UNORM R16G16B16A16_UNORM),
            Component::Snorm16 => by_count!(R16_SNORM R16G16_SNORM R16G16B16_SNORM R16G16B16A16_SNORM),
            Component::Uint16 => by_count!(R16_UINT R16G16_UINT R16G16B16_UINT R16G16B16A16_UINT),
            Component::Sint16 => by_count!(R16_SINT R16G16_SINT R16G16B16_SINT R16G16B16A16_SINT),
            Component::Float16 => by_count!(R16_SFLOAT R16G16_SFLOAT R16G16B16_SFLOAT R16G16B16A16_SFLOAT),
            Component::Uint32 => by_count!(R32_UINT R32G32_UINT R32G32B32_UINT R32G32B32A32_UINT),
            Component::Sint32 => by_count!(R32_SINT R32G32_SINT R32G32B32_SINT R32G32B32A32_SINT),
            Component::Float32 => by_count!(R32_SFLOAT R32G32_SFLOAT R32G32B32_SFLOAT R32G32B32A32_SFLOAT),
            Component::Uint64 => by_count!(R64_UINT R64G64_UINT R64G64B64_UINT R64G64B64A64_UINT),
            Component::Sint64 => by_count!(R64_SINT R64G64_SINT R64G64B64_SINT R64G64B64A64_SINT),
            Component::Float64 => by_count!(R64_SFLOAT R64G64_SFLOAT R64G64B64_SFLOAT R64G64B64A64_SFLOAT),
            Component::Unorm10_10_10_2 => Self::A2B10G10R10_UNORM_PACK32,
            Component::Uint10_10_10_2 => Self::A2B10G10R10_UINT_PACK32,
            Component::Float11_11_10 => Self::B10G11R11_UFLOAT_PACK32,
        }
    }
}

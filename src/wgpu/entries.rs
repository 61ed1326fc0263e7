//! Converts a [`Binding`] into an entry of a bind group layout.
//!
//! It panics, with the binding's name, if wgpu has no such kind of resource.

use core::num::{NonZeroU32, NonZeroU64};

use super::wgpu::{
    self, BindingType, BufferBindingType, SamplerBindingType, ShaderStages, StorageTextureAccess, TextureSampleType,
    TextureViewDimension,
};

use super::formats::texture_format;
use crate::dimension::Dimension;
use crate::layout::{Access, Binding, Count, DescriptorKind, Image, Texel};
use crate::shader::{Stage, Stages};

impl From<&Binding> for wgpu::BindGroupLayoutEntry {
    fn from(binding: &Binding) -> Self {
        let Some(ty) = binding_type(binding) else {
            panic!("wgpu has nothing like `{}`; compile its module with `target = wgsl`", binding.name);
        };
        let count = NonZeroU32::new(binding.count.get()).filter(|_| binding.count != Count::One);
        Self { binding: binding.binding, visibility: visibility(binding), ty, count }
    }
}

fn visibility(binding: &Binding) -> ShaderStages {
    let usual = [(Stage::Fragment, ShaderStages::FRAGMENT), (Stage::Compute, ShaderStages::COMPUTE)];
    let vertex = [(Stage::Vertex, ShaderStages::VERTEX)];
    let mesh = [(Stage::Amplification, ShaderStages::TASK), (Stage::Mesh, ShaderStages::MESH)];
    // A header's binding is visible to every stage, but that must not need features that the device may lack.
    let is_all = binding.stages == Stages::ALL;
    let vertex = vertex.into_iter().filter(|_| !is_all || binding.access == Access::Read);
    let known = usual.into_iter().chain(vertex).chain(mesh.into_iter().filter(|_| !is_all));
    known.filter(|&(stage, _)| binding.stages.contains(stage)).fold(ShaderStages::NONE, |all, (_, flag)| all | flag)
}

fn binding_type(binding: &Binding) -> Option<BindingType> {
    let buffer = |ty| BindingType::Buffer {
        ty,
        has_dynamic_offset: binding.dynamic,
        min_binding_size: NonZeroU64::new(binding.size.into()),
    };
    Some(match binding.kind {
        DescriptorKind::UniformBuffer => buffer(BufferBindingType::Uniform),
        DescriptorKind::StorageBuffer => {
            buffer(BufferBindingType::Storage { read_only: binding.access == Access::Read })
        }
        DescriptorKind::Sampler if binding.comparison => BindingType::Sampler(SamplerBindingType::Comparison),
        DescriptorKind::Sampler if binding.filtering => BindingType::Sampler(SamplerBindingType::Filtering),
        DescriptorKind::Sampler => BindingType::Sampler(SamplerBindingType::NonFiltering),
        DescriptorKind::SampledImage => texture(binding.image?, binding.filtering)?,
        DescriptorKind::StorageImage => BindingType::StorageTexture {
            access: match binding.access {
                _ if binding.atomic => StorageTextureAccess::Atomic,
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
            },
            format: texture_format(binding.image?.format?)?,
            view_dimension: view_dimension(binding.image?.dimension)?,
        },
        DescriptorKind::AccelerationStructure => BindingType::AccelerationStructure { vertex_return: false },
        _ => return None,
    })
}

fn texture(image: Image, filtering: bool) -> Option<BindingType> {
    let multisampled = matches!(image.dimension, Dimension::D2Ms | Dimension::D2MsArray);
    let sample_type = match image.texel {
        Texel::Float => TextureSampleType::Float { filterable: filtering && !multisampled },
        Texel::Depth => TextureSampleType::Depth,
        Texel::Sint => TextureSampleType::Sint,
        Texel::Uint => TextureSampleType::Uint,
    };
    Some(BindingType::Texture { sample_type, view_dimension: view_dimension(image.dimension)?, multisampled })
}

fn view_dimension(dimension: Dimension) -> Option<TextureViewDimension> {
    Some(match dimension {
        Dimension::D1 => TextureViewDimension::D1,
        Dimension::D2 | Dimension::D2Ms => TextureViewDimension::D2,
        Dimension::D2Array | Dimension::D2MsArray => TextureViewDimension::D2Array,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
        Dimension::D1Array | Dimension::Buffer => return None,
    })
}

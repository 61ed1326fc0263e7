//! Makes `ash` 0.38's devices, layouts, descriptor writes, shader stages and vertex input from generated descriptions.
//!
//! Nothing here destroys itself, so call `destroy` as for any Vulkan object. Each `unsafe` function requires what
//! `ash`'s own do: all handles must belong to the device, and Vulkan's rules for the call must be kept.

mod binding_table;
mod descriptor_buffers;
mod device;
mod pipeline_layout;
mod set_layout;
mod shader_objects;
mod stages;
mod vertex;
mod writes;

use ash::vk;

pub use self::binding_table::{ShaderBindingTable, ray_group_infos};
pub use self::descriptor_buffers::DescriptorBuffers;
pub use self::device::{DeviceNeeds, Unsupported};
pub use self::pipeline_layout::PipelineLayout;
pub use self::set_layout::{Set, SetLayout};
pub use self::shader_objects::ShaderObjects;
pub use self::stages::ShaderStages;
pub use self::vertex::VertexInput;
use crate::backend::Backend;
use crate::layout::{Binding, Count, DescriptorKind, VulkanSampler};
use crate::shader::{Stage, Stages};

/// The [`Backend`] whose handles are `ash`'s.
#[derive(Clone, Copy, Debug)]
pub enum Ash {}

impl Backend for Ash {
    type Buffer = BufferRange;
    type Image = ImageView;
    type Sampler = vk::Sampler;
    type TexelBuffer = vk::BufferView;
    type AccelerationStructure = vk::AccelerationStructureKHR;
}

/// A part of a buffer. A whole `vk::Buffer` converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferRange {
    /// The buffer.
    pub buffer: vk::Buffer,
    /// The first byte.
    pub offset: u64,
    /// How many bytes. `None` is the size of the struct that the binding holds, or for an array the rest of the buffer.
    pub size: Option<u64>,
}

impl BufferRange {
    /// `size` bytes of `buffer`, from `offset` on.
    pub const fn new(buffer: vk::Buffer, offset: u64, size: u64) -> Self {
        Self { buffer, offset, size: Some(size) }
    }
}

impl From<vk::Buffer> for BufferRange {
    fn from(buffer: vk::Buffer) -> Self {
        Self { buffer, offset: 0, size: None }
    }
}

/// An image view and the layout that it will be in. A `vk::ImageView` converts into it, alone or paired with a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageView {
    /// The view.
    pub view: vk::ImageView,
    /// `None` is `GENERAL` for a storage image, and `SHADER_READ_ONLY_OPTIMAL` for any other.
    pub layout: Option<vk::ImageLayout>,
    /// The view's format. If it is known, a storage image is checked against the shader's when it is written.
    pub format: Option<vk::Format>,
}

impl ImageView {
    /// A view whose format is known.
    pub const fn with_format(view: vk::ImageView, format: vk::Format) -> Self {
        Self { view, layout: None, format: Some(format) }
    }
}

impl VulkanSampler for vk::Sampler {
    fn to_raw(self) -> u64 {
        vk::Handle::as_raw(self)
    }
}

impl From<vk::ImageView> for ImageView {
    fn from(view: vk::ImageView) -> Self {
        Self { view, layout: None, format: None }
    }
}

impl From<(vk::ImageView, vk::ImageLayout)> for ImageView {
    fn from((view, layout): (vk::ImageView, vk::ImageLayout)) -> Self {
        Self { view, layout: Some(layout), format: None }
    }
}

impl From<Stage> for vk::ShaderStageFlags {
    fn from(stage: Stage) -> Self {
        Self::from_raw(stage.bit())
    }
}

impl From<Stages> for vk::ShaderStageFlags {
    fn from(stages: Stages) -> Self {
        Self::from_raw(stages.bits())
    }
}

impl From<DescriptorKind> for vk::DescriptorType {
    fn from(kind: DescriptorKind) -> Self {
        match kind {
            DescriptorKind::Sampler => Self::SAMPLER,
            DescriptorKind::CombinedImageSampler => Self::COMBINED_IMAGE_SAMPLER,
            DescriptorKind::SampledImage => Self::SAMPLED_IMAGE,
            DescriptorKind::StorageImage => Self::STORAGE_IMAGE,
            DescriptorKind::UniformTexelBuffer => Self::UNIFORM_TEXEL_BUFFER,
            DescriptorKind::StorageTexelBuffer => Self::STORAGE_TEXEL_BUFFER,
            DescriptorKind::UniformBuffer => Self::UNIFORM_BUFFER,
            DescriptorKind::StorageBuffer => Self::STORAGE_BUFFER,
            DescriptorKind::InputAttachment => Self::INPUT_ATTACHMENT,
            DescriptorKind::AccelerationStructure => Self::ACCELERATION_STRUCTURE_KHR,
            DescriptorKind::Mutable => Self::MUTABLE_EXT,
        }
    }
}

impl From<&Binding> for vk::DescriptorSetLayoutBinding<'_> {
    fn from(binding: &Binding) -> Self {
        let kind = match binding.kind {
            DescriptorKind::UniformBuffer if binding.dynamic => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            DescriptorKind::StorageBuffer if binding.dynamic => vk::DescriptorType::STORAGE_BUFFER_DYNAMIC,
            other => other.into(),
        };
        // Only a pixel shader can read an input attachment, and Vulkan refuses a layout that says otherwise.
        let is_attachment = binding.kind == DescriptorKind::InputAttachment;
        let stages = if is_attachment { Stage::Fragment.into() } else { binding.stages.into() };
        Self::default()
            .binding(binding.binding)
            .descriptor_type(kind)
            .descriptor_count(binding.count.get())
            .stage_flags(stages)
    }
}

impl From<&Binding> for vk::DescriptorBindingFlags {
    fn from(binding: &Binding) -> Self {
        let flags = [
            (binding.partially_bound || matches!(binding.count, Count::Unbounded { .. }), Self::PARTIALLY_BOUND),
            (binding.update_after_bind, Self::UPDATE_AFTER_BIND),
            (binding.update_unused_while_pending, Self::UPDATE_UNUSED_WHILE_PENDING),
            (binding.variable_count, Self::VARIABLE_DESCRIPTOR_COUNT),
        ];
        flags.into_iter().filter(|(is_set, _)| *is_set).fold(Self::empty(), |all, (_, flag)| all | flag)
    }
}

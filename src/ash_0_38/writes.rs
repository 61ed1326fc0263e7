//! Gathers and checks the handles of a generated set, and makes Vulkan's writes of them.
//!
//! Vulkan's write structs hold pointers, so they are built only once every handle has been gathered.

use alloc::vec::Vec;
use core::slice::from_ref;

use ash::vk;
use ash::vk::Handle as _;

use super::{Ash, ImageView};
use crate::backend::{Descriptor, Handle};
use crate::glue::find_binding;
use crate::layout::{Binding, DescriptorKind};

pub(super) struct Writes<'a> {
    bindings: &'a [Binding],
    /// The length of the array with a variable count, where it is known.
    variable_count: Option<u32>,
    pub list: Vec<Write<'a>>,
}

pub(super) struct Write<'a> {
    pub binding: &'a Binding,
    pub element: u32,
    pub kind: vk::DescriptorType,
    pub info: Info,
}

pub(super) enum Info {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
    TexelBuffer(vk::BufferView),
    AccelerationStructure(vk::AccelerationStructureKHR),
}

impl<'a> Writes<'a> {
    pub fn new(bindings: &'a [Binding], variable_count: Option<u32>) -> Self {
        Self { bindings, variable_count, list: Vec::new() }
    }

    /// Adds a descriptor. `generated` is its binding without the overrides.
    pub fn add(&mut self, generated: &Binding, Descriptor { element, kind, handle }: Descriptor<Ash>) {
        let binding = find_binding(self.bindings, generated);
        let name = binding.name;
        let capacity = self.variable_count.filter(|_| binding.variable_count).unwrap_or(binding.count.get());
        assert!(element < capacity, "`{name}` has room for {capacity} descriptors; override its `capacity`");
        assert!(kind == binding.kind || binding.mutable_kinds.contains(&kind), "`{name}` cannot hold a {kind:?}");
        let image = |image: &ImageView| {
            let is_storage = kind == DescriptorKind::StorageImage;
            if let Some(format) = image.format.filter(|_| is_storage) {
                binding.assert_format(format, Into::into);
            }
            let usual = if is_storage { vk::ImageLayout::GENERAL } else { vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL };
            vk::DescriptorImageInfo::default().image_view(image.view).image_layout(image.layout.unwrap_or(usual))
        };
        let sampler = |given: vk::Sampler| binding.immutable_sampler.map_or(given, vk::Sampler::from_raw);
        let info = match handle {
            Handle::Buffer(range) => {
                let size = range.size.or(Binding { kind, ..*binding }.default_range()).unwrap_or(vk::WHOLE_SIZE);
                Info::Buffer(vk::DescriptorBufferInfo { buffer: range.buffer, offset: range.offset, range: size })
            }
            Handle::Image(view) => Info::Image(image(view)),
            Handle::Sampler(&given) => Info::Image(vk::DescriptorImageInfo::default().sampler(sampler(given))),
            Handle::Combined(view, &given) => Info::Image(image(view).sampler(sampler(given))),
            Handle::TexelBuffer(&view) => Info::TexelBuffer(view),
            Handle::AccelerationStructure(&scene) => Info::AccelerationStructure(scene),
        };
        let kind = vk::DescriptorSetLayoutBinding::from(&Binding { kind, ..*binding }).descriptor_type;
        self.list.push(Write { binding, element, kind, info });
    }

    /// A bit for each of the first 64 dynamic buffers that reaches to the end of its buffer. No offset fits those.
    pub fn immovable(&self) -> u64 {
        let is_whole = |write: &Write| matches!(write.info, Info::Buffer(info) if info.range == vk::WHOLE_SIZE);
        let dynamic = self.list.iter().filter(|write| write.binding.dynamic);
        dynamic.zip(0..64).map(|(write, index)| u64::from(is_whole(write)) << index).sum()
    }

    /// Calls `apply` with the writes to `set`.
    pub fn build<R>(&self, set: vk::DescriptorSet, apply: impl FnOnce(&mut [vk::WriteDescriptorSet]) -> R) -> R {
        let mut extensions = alloc::vec![vk::WriteDescriptorSetAccelerationStructureKHR::default(); self.list.len()];
        let mut writes = Vec::with_capacity(self.list.len());
        for (pending, extension) in self.list.iter().zip(&mut extensions) {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(pending.binding.binding);
            let write = write.dst_array_element(pending.element).descriptor_type(pending.kind);
            writes.push(match &pending.info {
                // The layout holds an immutable sampler, and Vulkan refuses a write to it.
                _ if pending.kind == vk::DescriptorType::SAMPLER && pending.binding.immutable_sampler.is_some() => {
                    continue;
                }
                Info::Buffer(info) => write.buffer_info(from_ref(info)),
                Info::Image(info) => write.image_info(from_ref(info)),
                Info::TexelBuffer(view) => write.texel_buffer_view(from_ref(view)),
                Info::AccelerationStructure(scene) => {
                    *extension = extension.acceleration_structures(from_ref(scene));
                    write.descriptor_count(1).push_next(extension)
                }
            });
        }
        apply(&mut writes)
    }
}

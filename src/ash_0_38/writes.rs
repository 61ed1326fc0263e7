//! Gathers the handles of a generated set, and writes them to a descriptor set in one call.
//!
//! Vulkan's write structs hold pointers, so they are built only once every handle has been gathered.

use alloc::vec::Vec;
use core::slice::from_ref;

use ash::{Device, vk};

use super::{Ash, ImageView};
use crate::backend::Handle;
use crate::layout::{Binding, DescriptorKind};

pub(super) struct Pending<'a> {
    bindings: &'a [Binding],
    writes: Vec<Write>,
}

struct Write {
    binding: u32,
    element: u32,
    kind: vk::DescriptorType,
    info: Info,
}

enum Info {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
    TexelBuffer(vk::BufferView),
    AccelerationStructure(vk::AccelerationStructureKHR),
}

impl<'a> Pending<'a> {
    pub fn new(bindings: &'a [Binding]) -> Self {
        Self { bindings, writes: Vec::new() }
    }

    /// Adds a descriptor to binding `number`. The elements of an array must be added one after another.
    pub fn add(&mut self, number: u32, kind: DescriptorKind, raw: Handle<Ash>) {
        let binding = &self.bindings[self.bindings.partition_point(|binding| binding.binding < number)];
        let element = self.writes.last().filter(|last| last.binding == number).map_or(0, |last| last.element + 1);
        let (name, capacity) = (binding.name, binding.count.get());
        assert!(element < capacity, "`{name}` has room for {capacity} descriptors; override its `capacity`");
        assert!(kind == binding.kind || binding.mutable_kinds.contains(&kind), "`{name}` cannot hold a {kind:?}");
        let image = |image: &ImageView| {
            let is_storage = kind == DescriptorKind::StorageImage;
            let usual = if is_storage { vk::ImageLayout::GENERAL } else { vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL };
            vk::DescriptorImageInfo::default().image_view(image.view).image_layout(image.layout.unwrap_or(usual))
        };
        let info = match raw {
            Handle::Buffer(range) => {
                let size = range.size.or(Binding { kind, ..*binding }.default_range()).unwrap_or(vk::WHOLE_SIZE);
                Info::Buffer(vk::DescriptorBufferInfo { buffer: range.buffer, offset: range.offset, range: size })
            }
            Handle::Image(view) => Info::Image(image(view)),
            Handle::Sampler(&sampler) => Info::Image(vk::DescriptorImageInfo::default().sampler(sampler)),
            Handle::Combined(view, &sampler) => Info::Image(image(view).sampler(sampler)),
            Handle::TexelBuffer(&view) => Info::TexelBuffer(view),
            Handle::AccelerationStructure(&scene) => Info::AccelerationStructure(scene),
        };
        let kind = vk::DescriptorSetLayoutBinding::from(&Binding { kind, ..*binding }).descriptor_type;
        self.writes.push(Write { binding: number, element, kind, info });
    }

    /// A bit for each of the first 64 dynamic buffers that reaches to the end of its buffer. No offset fits those.
    pub fn immovable(&self) -> u64 {
        use vk::DescriptorType as Kind;
        let dynamic = self
            .writes
            .iter()
            .filter(|it| matches!(it.kind, Kind::UNIFORM_BUFFER_DYNAMIC | Kind::STORAGE_BUFFER_DYNAMIC));
        let is_whole = |write: &Write| matches!(write.info, Info::Buffer(info) if info.range == vk::WHOLE_SIZE);
        dynamic.zip(0..64).map(|(write, index)| u64::from(is_whole(write)) << index).sum()
    }

    pub unsafe fn apply(&self, device: &Device, set: vk::DescriptorSet) {
        let mut extensions = alloc::vec![vk::WriteDescriptorSetAccelerationStructureKHR::default(); self.writes.len()];
        let mut writes = Vec::with_capacity(self.writes.len());
        for (pending, extension) in self.writes.iter().zip(&mut extensions) {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(pending.binding);
            let write = write.dst_array_element(pending.element).descriptor_type(pending.kind);
            writes.push(match &pending.info {
                Info::Buffer(info) => write.buffer_info(from_ref(info)),
                Info::Image(info) => write.image_info(from_ref(info)),
                Info::TexelBuffer(view) => write.texel_buffer_view(from_ref(view)),
                Info::AccelerationStructure(scene) => {
                    *extension = extension.acceleration_structures(from_ref(scene));
                    write.descriptor_count(1).push_next(extension)
                }
            });
        }
        unsafe { device.update_descriptor_sets(&writes, &[]) };
    }
}

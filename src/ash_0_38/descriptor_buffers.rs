//! Writes generated sets into memory, for `VK_EXT_descriptor_buffer`.
//!
//! The caller owns the buffer, maps it and binds it. This knows how large a set is, and what its bytes are.

use ash::ext::descriptor_buffer;
use ash::khr::acceleration_structure;
use ash::{Device, Instance, vk};

use super::writes::{Info, Write, Writes};
use super::{Ash, SetLayout};
use crate::layout::DescriptorKind;
use crate::resources::{DescriptorSet, Element};

/// What is needed to write sets into descriptor buffers on one device.
///
/// A buffer is described by its address, so it needs the usage `SHADER_DEVICE_ADDRESS`, and one that holds an array
/// needs a size. Texel buffers cannot be written, because their views do not tell their addresses.
pub struct DescriptorBuffers {
    /// The extension's functions, for binding the buffers.
    pub api: descriptor_buffer::Device,
    device: Device,
    scenes: acceleration_structure::Device,
    properties: vk::PhysicalDeviceDescriptorBufferPropertiesEXT<'static>,
    is_robust: bool,
}

impl DescriptorBuffers {
    /// `is_robust` says whether the device has `robustBufferAccess` enabled, which can make descriptors larger.
    ///
    /// # Safety
    /// `device` must be one of `physical`, and have the feature `descriptorBuffer`.
    pub unsafe fn new(instance: &Instance, physical: vk::PhysicalDevice, device: &Device, is_robust: bool) -> Self {
        let mut properties = vk::PhysicalDeviceDescriptorBufferPropertiesEXT::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        let (api, scenes) =
            (descriptor_buffer::Device::new(instance, device), acceleration_structure::Device::new(instance, device));
        Self { api, device: device.clone(), scenes, properties, is_robust }
    }

    /// The bytes that one set takes, rounded up so that the next can follow.
    ///
    /// # Safety
    /// `layout` must be this device's, and have the flag `DESCRIPTOR_BUFFER_EXT`.
    pub unsafe fn size_of(&self, layout: &SetLayout) -> u64 {
        let size = unsafe { self.api.get_descriptor_set_layout_size(layout.handle) };
        size.next_multiple_of(self.properties.descriptor_buffer_offset_alignment)
    }

    /// Writes every descriptor of `resources` to `memory`, which starts where the set does.
    ///
    /// # Panics
    /// As [`SetLayout::write`], and if `memory` is too short, or a resource cannot be described by an address.
    ///
    /// # Safety
    /// As for [`Self::size_of`] and `get_descriptor`.
    #[track_caller]
    pub unsafe fn write<S: DescriptorSet<Backend = Ash>>(&self, layout: &SetLayout, resources: &S, memory: &mut [u8]) {
        unsafe { self.write_all(layout, layout.writes_of_set(resources, None), memory) };
    }

    /// Writes single slots of a set's arrays to `memory`, which starts where the set does.
    ///
    /// # Safety
    /// As for [`Self::write`].
    #[track_caller]
    pub unsafe fn write_elements(&self, layout: &SetLayout, elements: &[Element<Ash>], memory: &mut [u8]) {
        unsafe { self.write_all(layout, layout.writes_of_elements(elements, None), memory) };
    }

    unsafe fn write_all(&self, layout: &SetLayout, writes: Writes, memory: &mut [u8]) {
        for write in &writes.list {
            let (binding, element, size) = (write.binding, write.element as usize, self.size(write.kind));
            let start = unsafe { self.api.get_descriptor_set_layout_binding_offset(layout.handle, binding.binding) };
            let (array, mut bytes) = (&mut memory[start as usize..], alloc::vec![0; size]);
            unsafe { self.describe(write, &mut bytes) };
            let is_split = self.properties.combined_image_sampler_descriptor_single_array == vk::FALSE;
            if binding.kind == DescriptorKind::CombinedImageSampler && is_split {
                // Such a device wants all the images of an array, and then all its samplers.
                let (image, sampler) = bytes.split_at(self.properties.sampled_image_descriptor_size);
                let samplers = image.len() * binding.count.get() as usize;
                array[element * image.len()..][..image.len()].copy_from_slice(image);
                array[samplers + element * sampler.len()..][..sampler.len()].copy_from_slice(sampler);
            } else {
                let stride = binding.mutable_kinds.iter().map(|&kind| self.size(kind.into())).max().unwrap_or(size);
                array[element * stride..][..size].copy_from_slice(&bytes);
            }
        }
    }

    unsafe fn describe(&self, write: &Write, bytes: &mut [u8]) {
        let (name, mut range) = (write.binding.name, vk::DescriptorAddressInfoEXT::default());
        // The members of this union that are pointers differ only in their names, so one stands for all of its type.
        let data = match &write.info {
            Info::Buffer(buffer) => {
                let size = Some(buffer.range).filter(|&size| size != vk::WHOLE_SIZE);
                let size = size.or(write.binding.is_one_value.then_some(write.binding.size.into()));
                let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.buffer);
                range.address = unsafe { self.device.get_buffer_device_address(&info) } + buffer.offset;
                range.range = size.unwrap_or_else(|| {
                    panic!("`{name}` needs a size in a descriptor buffer; give it one with `BufferRange::new`")
                });
                vk::DescriptorDataEXT { p_storage_buffer: &range }
            }
            Info::Image(info) if write.kind == vk::DescriptorType::SAMPLER => {
                vk::DescriptorDataEXT { p_sampler: &info.sampler }
            }
            Info::Image(info) => vk::DescriptorDataEXT { p_sampled_image: info },
            Info::AccelerationStructure(scene) => {
                let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(*scene);
                vk::DescriptorDataEXT {
                    acceleration_structure: unsafe { self.scenes.get_acceleration_structure_device_address(&info) },
                }
            }
            Info::TexelBuffer(_) => {
                panic!("`{name}` is a texel buffer, which cannot be written to a descriptor buffer")
            }
        };
        unsafe { self.api.get_descriptor(&vk::DescriptorGetInfoEXT::default().ty(write.kind).data(data), bytes) };
    }

    fn size(&self, kind: vk::DescriptorType) -> usize {
        use vk::DescriptorType as Kind;
        let sizes = &self.properties;
        match (kind, self.is_robust) {
            (Kind::SAMPLER, _) => sizes.sampler_descriptor_size,
            (Kind::COMBINED_IMAGE_SAMPLER, _) => sizes.combined_image_sampler_descriptor_size,
            (Kind::SAMPLED_IMAGE, _) => sizes.sampled_image_descriptor_size,
            (Kind::STORAGE_IMAGE, _) => sizes.storage_image_descriptor_size,
            (Kind::INPUT_ATTACHMENT, _) => sizes.input_attachment_descriptor_size,
            (Kind::UNIFORM_TEXEL_BUFFER, false) => sizes.uniform_texel_buffer_descriptor_size,
            (Kind::UNIFORM_TEXEL_BUFFER, true) => sizes.robust_uniform_texel_buffer_descriptor_size,
            (Kind::STORAGE_TEXEL_BUFFER, false) => sizes.storage_texel_buffer_descriptor_size,
            (Kind::STORAGE_TEXEL_BUFFER, true) => sizes.robust_storage_texel_buffer_descriptor_size,
            (Kind::UNIFORM_BUFFER, false) => sizes.uniform_buffer_descriptor_size,
            (Kind::UNIFORM_BUFFER, true) => sizes.robust_uniform_buffer_descriptor_size,
            (Kind::STORAGE_BUFFER, false) => sizes.storage_buffer_descriptor_size,
            (Kind::STORAGE_BUFFER, true) => sizes.robust_storage_buffer_descriptor_size,
            _ => sizes.acceleration_structure_descriptor_size,
        }
    }
}

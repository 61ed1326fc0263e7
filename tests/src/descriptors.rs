//! The descriptors of one run, all in set 0.

use std::collections::BTreeMap;

use ash::vk;
use headless::{Buffer, Gpu, Image, Result};

#[derive(Clone)]
pub(crate) struct Descriptor {
    pub kind: vk::DescriptorType,
    pub contents: Contents,
}

#[derive(Clone)]
pub(crate) enum Contents {
    Buffer(Vec<u8>),
    TexelBuffer { format: vk::Format, bytes: Vec<u8> },
    Image { format: vk::Format, size: [u32; 2], bytes: Vec<u8> },
    Sampler { filter: vk::Filter, compare: Option<vk::CompareOp> },
}

/// The elements of each binding.
pub(crate) type Bindings = BTreeMap<u32, Vec<Descriptor>>;

pub(crate) struct Set {
    pub layout: vk::DescriptorSetLayout,
    pub handle: vk::DescriptorSet,
    /// Of each binding's first element.
    pub buffers: BTreeMap<u32, Buffer>,
    pub images: BTreeMap<u32, Image>,
}

// SAFETY, for all below: each handle is `gpu`'s.
impl Set {
    pub fn new(gpu: &Gpu, bindings: &Bindings) -> Result<Self> {
        let describe = |(&binding, elements): (_, &Vec<Descriptor>)| {
            let entry =
                vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(vk::ShaderStageFlags::ALL);
            entry.descriptor_type(elements[0].kind).descriptor_count(elements.len() as u32)
        };
        let entries: Vec<_> = bindings.iter().map(describe).collect();
        let size = |entry: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: entry.descriptor_type,
            descriptor_count: entry.descriptor_count,
        };
        let pool = gpu.descriptor_pool(1, &entries.iter().map(size).collect::<Vec<_>>())?;
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        let layouts = [unsafe { gpu.device.create_descriptor_set_layout(&info, None) }?];
        gpu.on_drop(move |device| unsafe { device.destroy_descriptor_set_layout(layouts[0], None) });
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let handle = unsafe { gpu.device.allocate_descriptor_sets(&info) }?[0];
        let mut set = Self { layout: layouts[0], handle, buffers: BTreeMap::new(), images: BTreeMap::new() };
        for (&binding, elements) in bindings {
            for (index, descriptor) in elements.iter().enumerate() {
                set.write(gpu, binding, index as u32, descriptor)?;
            }
        }
        Ok(set)
    }

    fn write(&mut self, gpu: &Gpu, binding: u32, index: u32, descriptor: &Descriptor) -> Result {
        let write = vk::WriteDescriptorSet::default().dst_set(self.handle).dst_binding(binding);
        let write = write.dst_array_element(index).descriptor_type(descriptor.kind);
        let apply = |write| unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
        let mut buffer = |bytes: &[u8]| {
            let buffer = gpu.buffer(bytes)?;
            self.buffers.entry(binding).or_insert(buffer);
            Result::Ok(buffer.handle)
        };
        let (buffers, views, images);
        match &descriptor.contents {
            Contents::Buffer(bytes) => {
                buffers = [vk::DescriptorBufferInfo { buffer: buffer(bytes)?, offset: 0, range: vk::WHOLE_SIZE }];
                apply(write.buffer_info(&buffers));
            }
            Contents::TexelBuffer { format, bytes } => {
                let info = vk::BufferViewCreateInfo::default().buffer(buffer(bytes)?).format(*format);
                views = [unsafe { gpu.device.create_buffer_view(&info.range(vk::WHOLE_SIZE), None) }?];
                gpu.on_drop(move |device| unsafe { device.destroy_buffer_view(views[0], None) });
                apply(write.texel_buffer_view(&views));
            }
            Contents::Image { format, size, bytes } => {
                let image = gpu.texture(*format, *size, bytes)?;
                self.images.entry(binding).or_insert(image);
                let sampler = gpu.sampler(vk::Filter::NEAREST, None)?;
                images = [vk::DescriptorImageInfo {
                    sampler,
                    image_view: image.view,
                    image_layout: vk::ImageLayout::GENERAL,
                }];
                apply(write.image_info(&images));
            }
            Contents::Sampler { filter, compare } => {
                images = [vk::DescriptorImageInfo::default().sampler(gpu.sampler(*filter, *compare)?)];
                apply(write.image_info(&images));
            }
        }
        Ok(())
    }
}

//! Buffers, images, samplers and descriptor pools.

use ash::vk;
use bytemuck::Pod;

use crate::{Gpu, Result};

/// A host-visible buffer that serves every use.
#[derive(Clone, Copy)]
pub struct Buffer {
    /// The buffer.
    pub handle: vk::Buffer,
    memory: vk::DeviceMemory,
    size: usize,
}

/// A two-dimensional image with one level.
#[derive(Clone, Copy)]
pub struct Image {
    /// The image.
    pub handle: vk::Image,
    /// A view of all of it.
    pub view: vk::ImageView,
    /// Its format.
    pub format: vk::Format,
    /// Its width and height.
    pub size: [u32; 2],
}

impl Image {
    fn aspect(format: vk::Format) -> vk::ImageAspectFlags {
        if format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    fn region(&self) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(Self::aspect(self.format)).layer_count(1);
        let extent = vk::Extent3D { width: self.size[0], height: self.size[1], depth: 1 };
        vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent)
    }
}

// SAFETY, for all below: each handle is this device's, and no submission is under way between calls.
impl Gpu {
    /// The uses that every buffer serves: all nine of Vulkan 1.0, and having an address.
    pub const BUFFER_USAGE: vk::BufferUsageFlags =
        vk::BufferUsageFlags::from_raw(0x1ff | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS.as_raw());

    /// A buffer that holds `contents`.
    pub fn buffer<T: Pod>(&self, contents: &[T]) -> Result<Buffer> {
        self.buffer_for(vk::BufferUsageFlags::empty(), contents)
    }

    /// A buffer that also serves `uses` that only an extension has.
    pub fn buffer_for<T: Pod>(&self, uses: vk::BufferUsageFlags, contents: &[T]) -> Result<Buffer> {
        use vk::MemoryPropertyFlags as Property;
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        unsafe {
            let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(Self::BUFFER_USAGE | uses);
            let handle = self.device.create_buffer(&info, None)?;
            let needs = self.device.get_buffer_memory_requirements(handle);
            let memory = self.allocate(needs, Property::HOST_VISIBLE | Property::HOST_COHERENT)?;
            self.on_drop(move |device| device.destroy_buffer(handle, None));
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let buffer = Buffer { handle, memory, size: bytes.len() };
            self.map(buffer, |mapped| mapped.copy_from_slice(bytes))?;
            Ok(buffer)
        }
    }

    /// The device address of a buffer.
    pub fn address(&self, buffer: Buffer) -> u64 {
        unsafe { self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer.handle)) }
    }

    /// What a buffer holds now.
    pub fn read<T: Pod>(&self, buffer: Buffer) -> Result<Vec<T>> {
        self.map(buffer, |bytes| bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    fn map<T>(&self, buffer: Buffer, access: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        unsafe {
            let start = self.device.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            let result = access(std::slice::from_raw_parts_mut(start.cast(), buffer.size));
            self.device.unmap_memory(buffer.memory);
            Ok(result)
        }
    }

    /// An image that serves every use of its format. Its contents are undefined.
    pub fn image(&self, format: vk::Format, size: [u32; 2]) -> Result<Image> {
        use vk::ImageUsageFlags as Usage;
        let uses = match format {
            vk::Format::D32_SFLOAT => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::COLOR_ATTACHMENT | Usage::STORAGE,
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(uses | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(Image::aspect(format)).level_count(1).layer_count(1);
        unsafe {
            let handle = self.device.create_image(&info, None)?;
            let needs = self.device.get_image_memory_requirements(handle);
            self.device.bind_image_memory(handle, self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(vk::ImageViewType::TYPE_2D);
            let view = self.device.create_image_view(&info.format(format).subresource_range(whole), None)?;
            self.on_drop(move |device| {
                device.destroy_image_view(view, None);
                device.destroy_image(handle, None);
            });
            let barrier = vk::ImageMemoryBarrier2::default().image(handle).subresource_range(whole);
            let barriers = [barrier.new_layout(vk::ImageLayout::GENERAL)];
            let transition = vk::DependencyInfo::default().image_memory_barriers(&barriers);
            self.submit(|commands| self.device.cmd_pipeline_barrier2(commands, &transition))?;
            Ok(Image { handle, view, format, size })
        }
    }

    /// An image that holds `texels`, row by row.
    pub fn texture<T: Pod>(&self, format: vk::Format, size: [u32; 2], texels: &[T]) -> Result<Image> {
        let (image, staging) = (self.image(format, size)?, self.buffer(texels)?);
        self.submit(|commands| unsafe {
            let layout = vk::ImageLayout::GENERAL;
            self.device.cmd_copy_buffer_to_image(commands, staging.handle, image.handle, layout, &[image.region()]);
        })?;
        Ok(image)
    }

    /// An image's texels, row by row. `T` has the size of one.
    pub fn read_image<T: Pod>(&self, image: Image) -> Result<Vec<T>> {
        let staging = self.buffer(&vec![T::zeroed(); (image.size[0] * image.size[1]) as usize])?;
        self.submit(|commands| unsafe {
            let layout = vk::ImageLayout::GENERAL;
            self.device.cmd_copy_image_to_buffer(commands, image.handle, layout, staging.handle, &[image.region()]);
        })?;
        self.read(staging)
    }

    /// A sampler that repeats, and compares if it is given an operation.
    pub fn sampler(&self, filter: vk::Filter, compare: Option<vk::CompareOp>) -> Result<vk::Sampler> {
        let info = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
        let info = info.compare_enable(compare.is_some()).compare_op(compare.unwrap_or_default());
        let sampler = unsafe { self.device.create_sampler(&info, None) }?;
        self.on_drop(move |device| unsafe { device.destroy_sampler(sampler, None) });
        Ok(sampler)
    }

    /// A pool with room for `sets` sets.
    pub fn descriptor_pool(&self, sets: u32, sizes: &[vk::DescriptorPoolSize]) -> Result<vk::DescriptorPool> {
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(sizes);
        let pool = unsafe { self.device.create_descriptor_pool(&info, None) }?;
        self.on_drop(move |device| unsafe { device.destroy_descriptor_pool(pool, None) });
        Ok(pool)
    }

    /// Memory that can back a buffer with a device address.
    pub fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let types = unsafe { self.instance.get_physical_device_memory_properties(self.physical) }.memory_types;
        let fits =
            |&index: &usize| needs.memory_type_bits >> index & 1 == 1 && types[index].property_flags.contains(flags);
        let index = (0..types.len()).find(fits).ok_or("no memory type fits")?;
        let mut address = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index as u32);
        let memory = unsafe { self.device.allocate_memory(&info.push_next(&mut address), None) }?;
        self.on_drop(move |device| unsafe { device.free_memory(memory, None) });
        Ok(memory)
    }
}

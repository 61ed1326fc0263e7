//! The same plumbing on `wgpu`.

use bytemuck::Pod;

use crate::Result;

/// A `wgpu` device. Any error on it panics.
pub struct WebGpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl WebGpu {
    /// Opens the default adapter, with all its stable features.
    pub fn new() -> Result<Self> {
        let adapter = Self::adapter()?;
        let description = wgpu::DeviceDescriptor {
            required_features: adapter.features() & !wgpu::Features::all_experimental_mask(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        Self::open(&adapter, &description)
    }

    /// The default adapter.
    pub fn adapter() -> Result<wgpu::Adapter> {
        Ok(pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?)
    }

    /// Opens a device with just what `description` asks for.
    pub fn open(adapter: &wgpu::Adapter, description: &wgpu::DeviceDescriptor) -> Result<Self> {
        let (device, queue) = pollster::block_on(adapter.request_device(description))?;
        Ok(Self { device, queue })
    }

    /// A texture that serves every use of its format.
    pub fn texture(&self, format: wgpu::TextureFormat, [width, height]: [u32; 2]) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        let storage = if format.is_depth_stencil_format() { Usage::empty() } else { Usage::STORAGE_BINDING };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: storage | Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    /// Starts a pass that clears `target` to black and draws to it.
    pub fn begin_render_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) -> wgpu::RenderPass<'a> {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let view = &target.create_view(&Default::default());
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
    }

    /// What `buffer` holds once all that has been submitted has run.
    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        self.download(buffer.size(), |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None))
    }

    /// A texture's texels, row by row. `T` has the size of one.
    pub fn read_texture<T: Pod>(&self, texture: &wgpu::Texture) -> Result<Vec<T>> {
        let row_bytes = (texture.width() * size_of::<T>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let rows: Vec<T> = self.download((row_bytes * texture.height()).into(), |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        Ok(rows
            .chunks(row_bytes as usize / size_of::<T>())
            .flat_map(|row| &row[..texture.width() as usize])
            .copied()
            .collect())
    }

    fn download<T: Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>> {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let staging =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("a new buffer can be mapped"));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(staging.get_mapped_range(..)?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
}

//! The glue for wgpu, which each version's module includes. That module has `wgpu`, and all that differs.

mod device;
mod entries;
mod formats;
mod layouts;
mod modules;

use core::convert::Infallible;

use bytemuck::Pod;

pub use self::device::{DeviceNeeds, Unsupported};
pub use self::layouts::{BindGroup, Pass, PipelineLayout, SetLayout};
pub use self::modules::{Module, VertexInput, pipeline_constants};
use super::wgpu::util::{BufferInitDescriptor, DeviceExt};
use super::wgpu::{self, BufferUsages, Device, Queue};
use super::{HAS_F64_DIRECTIVE, SPIRV_SOURCE, raise_stage_limits};
use crate::backend::Backend;
use crate::resources::{StorageBuffer, UniformBuffer};

/// Wraps SPIR-V for wgpu, which has a way to only with its feature `spirv`.
pub(super) type SpirvSource = fn(&[u32]) -> wgpu::ShaderSource<'_>;

/// The [`Backend`] whose handles are `wgpu`'s.
#[derive(Clone, Copy, Debug)]
pub enum Wgpu {}

impl Backend for Wgpu {
    type Buffer = BufferRange;
    type Image = wgpu::TextureView;
    type Sampler = wgpu::Sampler;
    type TexelBuffer = Infallible;
    type AccelerationStructure = wgpu::Tlas;
}

/// A part of a buffer. A whole `wgpu::Buffer` converts into it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferRange {
    /// The buffer.
    pub buffer: wgpu::Buffer,
    /// The first byte.
    pub offset: u64,
    /// How many bytes. `None` is the size of the struct that the binding holds, or for an array the rest of the buffer.
    pub size: Option<u64>,
}

impl BufferRange {
    /// `size` bytes of `buffer`, from `offset` on.
    pub fn new(buffer: wgpu::Buffer, offset: u64, size: u64) -> Self {
        Self { buffer, offset, size: Some(size) }
    }
}

impl From<wgpu::Buffer> for BufferRange {
    fn from(buffer: wgpu::Buffer) -> Self {
        Self { buffer, offset: 0, size: None }
    }
}

/// A new uniform buffer that holds `contents`, and can be written.
pub fn uniform_buffer<T: Pod>(device: &Device, contents: &T) -> UniformBuffer<Wgpu, T> {
    UniformBuffer::new(filled::<T>(device, bytemuck::bytes_of(contents), BufferUsages::UNIFORM))
}

/// A new storage buffer that holds `elements`, and can be written and copied. `usage` adds other uses.
pub fn storage_buffer<T: Pod>(device: &Device, elements: &[T], usage: BufferUsages) -> StorageBuffer<Wgpu, [T]> {
    let usage = usage | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    StorageBuffer::new(filled::<T>(device, bytemuck::cast_slice(elements), usage))
}

fn filled<T>(device: &Device, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let label = Some(core::any::type_name::<T>());
    device.create_buffer_init(&BufferInitDescriptor { label, contents, usage: usage | BufferUsages::COPY_DST })
}

impl<T: Pod> UniformBuffer<Wgpu, T> {
    /// Replaces the contents before the next submission.
    pub fn write(&self, queue: &Queue, contents: &T) {
        queue.write_buffer(&self.handle().buffer, self.handle().offset, bytemuck::bytes_of(contents));
    }
}

impl<T: Pod> StorageBuffer<Wgpu, [T]> {
    /// Replaces the elements from index `first` on before the next submission.
    pub fn write(&self, queue: &Queue, first: usize, elements: &[T]) {
        let offset = self.handle().offset + (first * size_of::<T>()) as u64;
        queue.write_buffer(&self.handle().buffer, offset, bytemuck::cast_slice(elements));
    }
}

//! Makes `vulkano` 0.35's device features, layouts, descriptor sets, shader stages and vertex input from generated
//! descriptions.
//!
//! A typed `Subbuffer` converts with `into` to the field of a generated set, and only if both hold the same type.
//! `vulkano` is built on `ash` 0.38, so [`DeviceNeeds`] is the same type for both.

mod device;
mod layouts;
mod stages;

use alloc::sync::Arc;

use vulkano::acceleration_structure::AccelerationStructure;
use vulkano::buffer::Subbuffer;
use vulkano::buffer::view::BufferView;
use vulkano::image::sampler::Sampler;
use vulkano::image::view::ImageView;

pub use self::device::{device_extensions, device_features};
pub use self::layouts::{PipelineLayout, Set, SetLayout};
pub use self::stages::{shader_stages, vertex_input};
pub use crate::ash_0_38::DeviceNeeds;
use crate::backend::Backend;
use crate::resources::{StorageBuffer, UniformBuffer};

/// The [`Backend`] whose handles are `vulkano`'s.
#[derive(Clone, Copy, Debug)]
pub enum Vulkano {}

impl Backend for Vulkano {
    type Buffer = BufferRange;
    type Image = Arc<ImageView>;
    type Sampler = Arc<Sampler>;
    type TexelBuffer = Arc<BufferView>;
    type AccelerationStructure = Arc<AccelerationStructure>;
}

/// A buffer, and how much of it a shader sees. Any `Subbuffer` converts into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BufferRange {
    /// The buffer.
    pub buffer: Subbuffer<[u8]>,
    /// How many bytes. `None` is the size of the struct that the binding holds, or for an array all of the buffer.
    pub size: Option<u64>,
}

impl BufferRange {
    /// A window of `size` bytes, which a dynamic offset moves over `buffer`.
    pub fn window<T: ?Sized>(buffer: Subbuffer<T>, size: u64) -> Self {
        Self { buffer: buffer.into_bytes(), size: Some(size) }
    }
}

impl<T: ?Sized> From<Subbuffer<T>> for BufferRange {
    fn from(buffer: Subbuffer<T>) -> Self {
        Self { buffer: buffer.into_bytes(), size: None }
    }
}

impl<T> From<Subbuffer<T>> for UniformBuffer<Vulkano, T> {
    fn from(buffer: Subbuffer<T>) -> Self {
        Self::new(buffer)
    }
}

impl<T: ?Sized> From<Subbuffer<T>> for StorageBuffer<Vulkano, T> {
    fn from(buffer: Subbuffer<T>) -> Self {
        Self::new(buffer)
    }
}

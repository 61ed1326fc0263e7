//! Vulkan without a window: a device, host-visible buffers, images, pipelines and one-off command buffers.
//!
//! It favours short programs over speed. Every image stays in the `GENERAL` layout, every submission is waited
//! for, and everything lives until the [`Gpu`] is dropped.

mod commands;
mod device;
mod memory;
#[cfg(feature = "vulkano")]
mod on_vulkano;
mod pipelines;
mod scenes;
#[cfg(feature = "wgpu")]
mod web;

pub use device::Gpu;
pub use memory::{Buffer, Image};
#[cfg(feature = "vulkano")]
pub use on_vulkano::{Commands, VulkanoGpu};
pub use pipelines::Raster;
pub use scenes::{Instance, Shape};
#[cfg(feature = "wgpu")]
pub use web::WebGpu;

/// What the examples and this crate fail with.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

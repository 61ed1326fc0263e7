//! The pages of the manual whose examples are compiled and run as tests.

#[doc = include_str!("../../../docs/ash.md")]
mod ash {}
#[doc = include_str!("../../../docs/descriptors.md")]
mod descriptors {}
#[doc = include_str!("../../../docs/devices.md")]
mod devices {}
#[doc = include_str!("../../../docs/folders.md")]
mod folders {}
#[doc = include_str!("../../../docs/image-formats.md")]
mod image_formats {}
#[doc = include_str!("../../../docs/ray-pipelines.md")]
mod ray_pipelines {}
#[doc = include_str!("../../../docs/reloading.md")]
mod reloading {}
#[doc = include_str!("../../../docs/render-graphs.md")]
mod render_graphs {}
#[doc = include_str!("../../../docs/sharing-data.md")]
mod sharing_data {}
#[cfg(feature = "vulkano")]
#[doc = include_str!("../../../docs/vulkano.md")]
mod vulkano {}
#[cfg(feature = "wgpu")]
#[doc = include_str!("../../../docs/wgpu.md")]
mod wgpu {}

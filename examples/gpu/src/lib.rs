//! What the examples share: opening a device, the per-frame descriptor set, a camera, and saving a picture.

#[cfg(doctest)]
mod manual;

use std::fs::File;
use std::path::PathBuf;

use ash::vk;
use glam::Vec3;
use headless::{Gpu, Result};
use hlsl::ash_0_38::{Ash, DeviceNeeds};

// The examples are crates of their own, and each uses this `Set0` as its first set.
hlsl::hlsl!(pub mod frame, header = "shaders/frame.hlsli", bindings = auto);

/// The width and height of every picture.
pub const SIZE: [u32; 2] = [640, 360];

/// The format of every picture.
pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// Opens a device that has what the shaders need, and what the plumbing here does.
pub fn open(needs: DeviceNeeds) -> Result<Gpu> {
    let needs = Gpu::FEATURES.into_iter().fold(needs, DeviceNeeds::feature);
    // SAFETY: the adapter is the instance's, whose version is 1.3.
    Gpu::with(|instance, physical, info| unsafe {
        needs.check(instance, physical)?;
        Ok(needs.create_device(instance, physical, info)?)
    })
}

/// A sunny day, seen from `eye` by a camera that looks at the origin.
pub fn sunny_frame(eye: Vec3) -> frame::Frame {
    let view = glam::camera::rh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let projection = glam::camera::rh::proj::vulkan::perspective(0.6, SIZE[0] as f32 / SIZE[1] as f32, 0.1, 100.0);
    let sun = frame::Light::new(Vec3::new(-0.5, 0.7, 0.5).normalize(), [1.0, 0.95, 0.85]);
    frame::Frame::new((projection * view).to_cols_array_2d(), eye, sun, [0.08, 0.1, 0.14])
}

/// Uploads `value`, and keeps its type: the buffer then fits only a binding that holds a `T`.
pub fn uniform<T: bytemuck::Pod>(gpu: &Gpu, value: T) -> Result<hlsl::UniformBuffer<Ash, T>> {
    Ok(hlsl::UniformBuffer::new(gpu.buffer(&[value])?.handle))
}

/// Writes `NAME.png` to the folder that `HLSL_PICTURES` names, or else to the working one.
pub fn save_png(name: &str, pixels: &[[u8; 4]]) -> Result {
    let path = PathBuf::from(std::env::var_os("HLSL_PICTURES").unwrap_or_default()).join(name).with_extension("png");
    let mut encoder = png::Encoder::new(File::create(&path)?, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    println!("wrote {}", path.display());
    Ok(())
}

//! Draws tessellated terrain on `ash`, from one module with four linked stages.

use ash::vk;
use glam::{Vec2, Vec3};
use headless::{Raster, Result};
use hlsl::ash_0_38::{DeviceNeeds, PipelineLayout, ShaderStages, VertexInput};
use hlsl_examples::{FORMAT, SIZE, frame, open, save_png, sunny_frame, uniform};

hlsl::hlsl!(mod terrain, file = "shaders/terrain.hlsl", bindings = auto, shared(frame::Set0));

const MAP_SIZE: u32 = 256;

fn main() -> Result {
    let gpu = open(DeviceNeeds::of(&[terrain::REQUIRES]))?;
    let device = &gpu.device;
    let corners = patches();
    let vertex_buffer = gpu.buffer(&corners)?;
    let heights = gpu.texture(vk::Format::R32_SFLOAT, [MAP_SIZE; 2], &island())?;

    let per_frame = frame::Set0 { Frame: uniform(&gpu, sunny_frame(Vec3::new(0.9, 1.1, 2.0)))? };
    let ground = terrain::Set1 {
        Terrain: uniform(
            &gpu,
            terrain::Terrain { height: 0.55, water_level: 0.12, detail: 40.0, ..Default::default() },
        )?,
        heights: hlsl::Texture::new((heights.view, vk::ImageLayout::GENERAL)),
        bilinear: hlsl::Sampler::new(gpu.sampler(vk::Filter::LINEAR, None)?),
    };

    // SAFETY: every handle is this device's, and `render` waits for its commands.
    unsafe {
        let layout = PipelineLayout::new(device, &terrain::LAYOUT, &[])?;
        let pool = gpu.descriptor_pool(2, &layout.pool_sizes(1))?;
        let sets = [layout.allocate(device, pool, &per_frame)?, layout.allocate(device, pool, &ground)?];
        let (stages, input) =
            (ShaderStages::new(device, &terrain::SHADERS, &())?, VertexInput::new(terrain::VERTEX_BUFFERS));
        let pipeline =
            gpu.graphics_pipeline(&stages.infos(), &input.info(), layout.handle, Raster::patches(FORMAT, 4))?;
        stages.destroy(device);

        let target = gpu.image(FORMAT, SIZE)?;
        gpu.render(target, [0.7, 0.8, 0.95, 1.0], |commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_vertex_buffers(commands, 0, &[vertex_buffer.handle], &[0]);
            for set in sets {
                layout.bind(device, commands, vk::PipelineBindPoint::GRAPHICS, set, &[]);
            }
            device.cmd_draw(commands, corners.len() as u32, 1, 0, 0);
        })?;
        layout.destroy(device);
        save_png("terrain", &gpu.read_image(target)?)
    }
}

/// The four corners of each patch in a grid of 8 by 8.
fn patches() -> Vec<terrain::VertexInput> {
    let corner = |x: u32, y: u32| terrain::VertexInput::new([x, y].map(|step| step as f32 / 4.0 - 1.0));
    (0..64)
        .flat_map(|patch| [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| corner(patch % 8 + x, patch / 8 + y)))
        .collect()
}

/// A mound with ridges, each finer than the last.
fn island() -> Vec<f32> {
    let height = |texel: u32| {
        let place = Vec2::new((texel % MAP_SIZE) as f32, (texel / MAP_SIZE) as f32) / MAP_SIZE as f32 * 2.0 - 1.0;
        let ridge = |octave: i32| {
            let turned = Vec2::from_angle(octave as f32 * 1.3).rotate(place) * 3.0 * 1.9f32.powi(octave);
            (1.0 - (turned.x + turned.y.sin()).sin().abs()) * 0.5f32.powi(octave + 1)
        };
        (1.0 - place.length_squared()).max(0.0).powi(2) * (0.25 + 0.85 * (0..5).map(ridge).sum::<f32>())
    };
    (0..MAP_SIZE * MAP_SIZE).map(height).collect()
}

//! Draws a lit, textured torus on `ash`, once with each permutation of its shader.

use std::f32::consts::TAU;

use ash::vk;
use glam::{Mat4, Vec3};
use headless::{Raster, Result};
use hlsl::ash_0_38::{DeviceNeeds, PipelineLayout, ShaderStages, VertexInput};
use hlsl_examples::{FORMAT, SIZE, frame, open, save_png, sunny_frame, uniform};

hlsl::hlsl!(mod lit, file = "shaders/lit.hlsl", bindings = auto, shared(frame::Set0), permutations(TEXTURED, GLOSSY));

fn main() -> Result {
    let gpu = open(DeviceNeeds::of(&[lit::REQUIRES]))?;
    let device = &gpu.device;
    let vertices = torus();
    let vertex_buffer = gpu.buffer(&vertices)?;
    let checkers = gpu.texture(FORMAT, [64, 64], &checkers())?;

    let per_frame = frame::Set0 { Frame: uniform(&gpu, sunny_frame(Vec3::new(0.0, 2.0, 10.0)))? };
    let material = lit::Set1 {
        Material: uniform(&gpu, lit::Material::new([0.9, 0.35, 0.1], 48.0))?,
        albedo: hlsl::Texture::new((checkers.view, vk::ImageLayout::GENERAL)),
        bilinear: hlsl::Sampler::new(gpu.sampler(vk::Filter::LINEAR, None)?),
    };

    // SAFETY: every handle is this device's, and `render` waits for its commands.
    unsafe {
        let layout = PipelineLayout::new(device, &lit::LAYOUT, &[])?;
        let pool = gpu.descriptor_pool(2, &layout.pool_sizes(1))?;
        let sets = [layout.allocate(device, pool, &per_frame)?, layout.allocate(device, pool, &material)?];

        let input = VertexInput::new(lit::VERTEX_BUFFERS);
        let mut pipelines = Vec::new();
        for variant in lit::Variant::ALL {
            let stages = ShaderStages::new(device, &lit::shaders(variant), &())?;
            pipelines.push(gpu.graphics_pipeline(
                &stages.infos(),
                &input.info(),
                layout.handle,
                Raster::triangles(FORMAT),
            )?);
            stages.destroy(device);
        }

        let target = gpu.image(FORMAT, SIZE)?;
        gpu.render(target, [0.1, 0.12, 0.16, 1.0], |commands| {
            device.cmd_bind_vertex_buffers(commands, 0, &[vertex_buffer.handle], &[0]);
            for set in sets {
                layout.bind(device, commands, vk::PipelineBindPoint::GRAPHICS, set, &[]);
            }
            for (index, &pipeline) in pipelines.iter().enumerate() {
                let model = Mat4::from_translation(Vec3::X * (index as f32 - 1.5) * 2.6) * Mat4::from_rotation_x(0.9);
                layout.push(device, commands, lit::PUSH_CONSTANTS, &lit::Object::new(model.to_cols_array_2d()));
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
                device.cmd_draw(commands, vertices.len() as u32, 1, 0, 0);
            }
        })?;
        layout.destroy(device);
        save_png("mesh", &gpu.read_image(target)?)
    }
}

fn torus() -> Vec<lit::VertexInput> {
    const STEPS: usize = 48;
    let vertex = |around: usize, across: usize| {
        let [u, v] = [around, across].map(|step| step as f32 / STEPS as f32);
        let outward = Vec3::new((u * TAU).cos(), 0.0, (u * TAU).sin());
        let normal = outward * (v * TAU).cos() + Vec3::Y * (v * TAU).sin();
        lit::VertexInput::new(outward * 0.8 + normal * 0.36, normal, [u * 2.0, v])
    };
    let quad = |cell: usize| {
        [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[x, y]| vertex(cell % STEPS + x, cell / STEPS + y))
    };
    (0..STEPS * STEPS).flat_map(quad).collect()
}

fn checkers() -> Vec<[u8; 4]> {
    (0..64 * 64)
        .map(|texel| if (texel / 8 + texel / (64 * 8)) % 2 == 0 { [255; 4] } else { [20, 90, 255, 255] })
        .collect()
}

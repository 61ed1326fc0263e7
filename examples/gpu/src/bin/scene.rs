//! Draws a GPU-driven scene on `ash`. A compute pass culls the objects into indirect draws, which pull their vertices
//! by address, load their materials from a byte-address buffer, and sample bindless textures.
//!
//! Every type, constant and binding that the shaders have too is generated from them.

use std::f32::consts::{PI, TAU};

use ash::vk;
use glam::{Affine3A, Quat, Vec3};
use headless::{Gpu, Raster, Result};
use hlsl::ash_0_38::{DeviceNeeds, PipelineLayout, SetLayout, ShaderStages};
use hlsl::{DeviceAddress, StorageBuffer};
use hlsl_examples::{FORMAT, SIZE, frame, open, save_png, sunny_frame, uniform};

hlsl::hlsl!(mod world, header = "shaders/scene/world.hlsli", bindings = auto, shared(frame::Set0));
hlsl::hlsl!(mod passes, dir = "shaders/scene", bindings = auto, shared(frame::Set0, world::Set1));

use passes::{cull, draw};
use world::{Finish, Material, Mesh, Object, Vertex};

/// The slots of the textures. They need not be next to each other.
const CHECKERS: u32 = 3;
const STRIPES: u32 = 40;
const PLAIN: u32 = world::TEXTURE_SLOTS - 1;

fn main() -> Result {
    let textures = world::Set1::TEXTURES.variable_count(world::TEXTURE_SLOTS);
    let needs = DeviceNeeds::of(&[cull::REQUIRES, draw::REQUIRES]).bindings(&[textures]);
    let gpu = open(needs.feature("drawIndirectCount").feature("drawIndirectFirstInstance"))?;
    let device = &gpu.device;

    let materials = [
        Material::new([0.2, 0.22, 0.26], CHECKERS, Finish::Matte),
        Material::new([0.9, 0.2, 0.05], STRIPES, Finish::Glossy),
        Material::new([0.05, 0.3, 0.9], CHECKERS, Finish::Glossy),
        Material::new([0.1, 0.6, 0.15], PLAIN, Finish::Matte),
        Material::new([1.0, 0.75, 0.1], PLAIN, Finish::Glowing),
    ];
    let objects = objects(&gpu, materials.len() as u32)?;
    let count = objects.len() as u32;
    let draws = gpu.buffer(&vec![cull::Draw::default(); objects.len()])?;
    let draw_count = gpu.buffer(&[0u32])?;

    let per_frame = frame::Set0 { Frame: uniform(&gpu, sunny_frame(Vec3::new(0.0, 9.0, 17.0)))? };
    let data = world::Set1 {
        objects: StorageBuffer::new(gpu.buffer(&objects)?.handle),
        materials: StorageBuffer::new(gpu.buffer(&materials)?.handle),
        bilinear: hlsl::Sampler::new(vk::Sampler::null()),
        textures: &[],
    };
    let output =
        cull::Set2 { draws: StorageBuffer::new(draws.handle), draw_count: StorageBuffer::new(draw_count.handle) };
    let slots = [
        world::Set1::textures_at(CHECKERS, texture(&gpu, |x, y| (x / 8 + y / 8) % 2 == 0)?),
        world::Set1::textures_at(STRIPES, texture(&gpu, |x, _| x / 4 % 2 == 0)?),
        world::Set1::textures_at(PLAIN, texture(&gpu, |_, _| true)?),
    ];

    // SAFETY: every handle is this device's, and `submit` and `render` wait for their commands.
    unsafe {
        // The overrides are stated once, and both pipelines get the layout that has them.
        let bilinear = world::Set1::BILINEAR.immutable(gpu.sampler(vk::Filter::LINEAR, None)?);
        let world_layout = SetLayout::new(device, world::Set1::LAYOUT, &[textures, bilinear])?;
        let cull_layout = PipelineLayout::with_sets(device, &cull::LAYOUT, &[&world_layout])?;
        let draw_layout = PipelineLayout::with_sets(device, &draw::LAYOUT, &[&world_layout])?;

        let pool = gpu.descriptor_pool(3, &cull_layout.pool_sizes(1))?;
        let per_frame = cull_layout.allocate(device, pool, &per_frame)?;
        let data = world_layout.allocate(device, pool, &data)?;
        let output = cull_layout.allocate(device, pool, &output)?;
        world_layout.write_elements(device, data, &slots);

        let stages = ShaderStages::new(device, &cull::SHADERS, &())?;
        let pipeline = gpu.compute_pipeline(stages.infos()[0], cull_layout.handle)?;
        stages.destroy(device);
        gpu.submit(|commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            for set in [per_frame, data, output] {
                cull_layout.bind(device, commands, vk::PipelineBindPoint::COMPUTE, set, &[]);
            }
            device.cmd_dispatch(commands, count.div_ceil(cull::WORKGROUP_SIZE[0]), 1, 1);
        })?;

        let stages = ShaderStages::new(device, &draw::SHADERS, &())?;
        let raster = Raster::triangles(FORMAT);
        let pipeline = gpu.graphics_pipeline(&stages.infos(), &Default::default(), draw_layout.handle, raster)?;
        stages.destroy(device);
        let target = gpu.image(FORMAT, SIZE)?;
        gpu.render(target, [0.1, 0.12, 0.16, 1.0], |commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            for set in [per_frame, data] {
                draw_layout.bind(device, commands, vk::PipelineBindPoint::GRAPHICS, set, &[]);
            }
            device.cmd_draw_indirect_count(
                commands,
                draws.handle,
                0,
                draw_count.handle,
                0,
                count,
                cull::Set2::DRAWS.size,
            );
        })?;

        cull_layout.destroy(device);
        draw_layout.destroy(device);
        world_layout.destroy(device);
        println!("drew {} of {count} objects", gpu.read::<u32>(draw_count)?[0]);
        save_png("scene", &gpu.read_image(target)?)
    }
}

/// A round floor, and a grid of balls and rings that reaches well past it.
fn objects(gpu: &Gpu, materials: u32) -> Result<Vec<Object>> {
    let outward = |u: f32| Vec3::new((u * TAU).cos(), 0.0, (u * TAU).sin());
    let floor = mesh(gpu, [64, 1], |u, v| {
        let position = outward(u) * v * (world::DRAW_DISTANCE + 1.0);
        Vertex::new(position, Vec3::Y, [position.x / 14.4, position.z / 14.4])
    })?;
    let ball = mesh(gpu, [20, 12], |u, v| {
        let normal = outward(u) * (v * PI).sin() + Vec3::Y * (v * PI).cos();
        Vertex::new(normal * 0.6, normal, [u, v / 2.0])
    })?;
    let ring = mesh(gpu, [24, 12], |u, v| {
        let normal = outward(u) * (v * TAU).cos() + Vec3::Y * (v * TAU).sin();
        Vertex::new(outward(u) * 0.5 + normal * 0.2, normal, [u, v / 2.0])
    })?;
    let on_grid = (0..21 * 21).map(|index: u32| {
        let place = Vec3::new((index % 21) as f32 - 10.0, 0.35, (index / 21) as f32 - 10.0) * 1.8;
        let turn = Quat::from_rotation_y(index as f32) * Quat::from_rotation_x(0.9);
        let material = 1 + index * 7 / 3 % (materials - 1);
        Object::new(Affine3A::from_rotation_translation(turn, place), [ball, ring][index as usize % 2], material)
    });
    Ok(on_grid.chain([Object::new(Affine3A::IDENTITY, floor, 0)]).collect())
}

/// Uploads a grid of quads over `surface`, whose parameters run from 0 to 1.
fn mesh(gpu: &Gpu, [columns, rows]: [u32; 2], surface: impl Fn(f32, f32) -> Vertex) -> Result<DeviceAddress<Mesh>> {
    let mut mesh = Mesh { vertex_count: columns * rows * 6, ..Default::default() };
    for index in 0..mesh.vertex_count {
        let (cell, [x, y]) = (index / 6, [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]][index as usize % 6]);
        let vertex = surface((cell % columns + x) as f32 / columns as f32, (cell / columns + y) as f32 / rows as f32);
        mesh.radius = mesh.radius.max(Vec3::from(vertex.position).length());
        mesh.vertices[index as usize] = vertex;
    }
    Ok(DeviceAddress::new(gpu.address(gpu.buffer(&[mesh])?)))
}

fn texture(gpu: &Gpu, is_light: fn(u32, u32) -> bool) -> Result<hlsl::Texture<hlsl::ash_0_38::Ash>> {
    let texel = |index: u32| if is_light(index % 64, index / 64) { [255u8; 4] } else { [90; 4] };
    let image = gpu.texture(FORMAT, [64, 64], &(0..64 * 64).map(texel).collect::<Vec<_>>())?;
    Ok(hlsl::Texture::new((image.view, vk::ImageLayout::GENERAL)))
}

//! Moves particles with a compute shader on `wgpu`, and draws them from the same buffer.

use glam::{Vec2, Vec3};
use headless::{Result, WebGpu};
use hlsl::wgpu_31::{Module, Pass, PipelineLayout, storage_buffer, uniform_buffer};
use hlsl_examples::{SIZE, save_png};

hlsl::hlsl!(mod simulate, file = "shaders/particles.hlsl", target = wgpu, defines(SIMULATE));
hlsl::hlsl!(mod draw, file = "shaders/particles.hlsl", target = wgpu, shared(simulate::Particle));

const COUNT: u32 = 8192;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn main() -> Result {
    let gpu = WebGpu::new()?;
    let device = &gpu.device;
    let particles = storage_buffer(device, &(0..COUNT).map(particle).collect::<Vec<_>>(), wgpu::BufferUsages::empty());
    let world = uniform_buffer(device, &simulate::World::new([0.0, 0.0], 0.01));
    let mut encoder = device.create_command_encoder(&Default::default());

    let layout = PipelineLayout::new(device, &simulate::LAYOUT, &[]);
    let module = Module::new(device, &simulate::SHADER, &simulate::Specialization { pull: 0.25 });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&module.compute_pipeline(device, &layout));
    pass.bind(&layout.bind_group(device, &simulate::Set0 { World: world, particles: particles.clone() }), &[]);
    for _ in 0..200 {
        pass.dispatch_workgroups(COUNT / simulate::WORKGROUP_SIZE[0], 1, 1);
    }
    drop(pass);

    let layout = PipelineLayout::new(device, &draw::LAYOUT, &[]);
    let target = gpu.texture(FORMAT, SIZE);
    let mut pass = gpu.begin_render_pass(&mut encoder, &target);
    pass.set_pipeline(&spark_pipeline(device, &layout));
    pass.bind(&layout.bind_group(device, &draw::Set0 { particles }), &[]);
    pass.draw(0..4, 0..COUNT);
    drop(pass);

    gpu.queue.submit([encoder.finish()]);
    save_png("particles", &gpu.read_texture(&target)?)
}

/// They start along two opposite spokes, which the inner ones' quicker orbits wind into a spiral.
fn particle(index: u32) -> simulate::Particle {
    let radius = 0.1 + 0.8 * index as f32 / COUNT as f32;
    let scatter = (index as f32 * 0.618_034).fract();
    let outward = Vec2::from_angle((index % 2) as f32 * std::f32::consts::PI + scatter * scatter * 1.6);
    let color = Vec3::new(1.0, 0.5, 0.15).lerp(Vec3::new(0.15, 0.4, 1.0), radius);
    simulate::Particle::new(outward * radius, outward.perp() * 0.48, color * 0.6)
}

fn spark_pipeline(device: &wgpu::Device, layout: &PipelineLayout) -> wgpu::RenderPipeline {
    let [vertex, fragment] = draw::SHADERS.map(|shader| Module::new(device, &shader, &()));
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    let targets =
        [Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color: add, alpha: add }), ..FORMAT.into() })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout.handle),
        vertex: vertex.vertex_state(&[]),
        fragment: Some(fragment.fragment_state(&targets)),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

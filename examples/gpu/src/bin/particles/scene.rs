//! The particles and their two pipelines, for any device and target.
//!
//! The native program and the browser's both include this file, and give it the modules `simulate` and `draw`.

use glam::{Vec2, Vec3};
use hlsl::wgpu_31::{BindGroup, DeviceNeeds, Module, Pass, PipelineLayout, storage_buffer, uniform_buffer};

use crate::{draw, simulate};

const COUNT: u32 = 8192;

pub struct Scene {
    simulation: wgpu::ComputePipeline,
    simulation_group: BindGroup,
    sparks: wgpu::RenderPipeline,
    sparks_group: BindGroup,
}

impl Scene {
    pub fn needs() -> DeviceNeeds {
        DeviceNeeds::default().pipeline::<simulate::Pipeline>(&[]).pipeline::<draw::Pipeline>(&[])
    }

    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let particles: Vec<_> = (0..COUNT).map(particle).collect();
        let particles = storage_buffer(device, &particles, wgpu::BufferUsages::empty());
        let world = uniform_buffer(device, &simulate::World::new([0.0, 0.0], 0.01));

        let layout = PipelineLayout::new(device, &simulate::LAYOUT, &[]);
        let module = Module::new(device, &simulate::SHADER, &simulate::Specialization { pull: 0.25 });
        let simulation = module.compute_pipeline(device, &layout);
        let simulation_group =
            layout.bind_group(device, &simulate::Set0 { World: world, particles: particles.clone() });

        let layout = PipelineLayout::new(device, &draw::LAYOUT, &[]);
        let sparks = spark_pipeline(device, &layout, format);
        let sparks_group = layout.bind_group(device, &draw::Set0 { particles });
        Self { simulation, simulation_group, sparks, sparks_group }
    }

    /// Moves the particles `steps` times, and draws them on black.
    pub fn frame(&self, device: &wgpu::Device, steps: u32, target: &wgpu::Texture) -> wgpu::CommandBuffer {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.simulation);
        pass.bind(&self.simulation_group, &[]);
        for _ in 0..steps {
            pass.dispatch_workgroups(COUNT / simulate::WORKGROUP_SIZE[0], 1, 1);
        }
        drop(pass);

        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let view = &target.create_view(&Default::default());
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.sparks);
        pass.bind(&self.sparks_group, &[]);
        pass.draw(0..4, 0..COUNT);
        drop(pass);
        encoder.finish()
    }
}

/// They start along two opposite spokes, which the inner ones' quicker orbits wind into a spiral.
fn particle(index: u32) -> simulate::Particle {
    let radius = 0.1 + 0.8 * index as f32 / COUNT as f32;
    let scatter = (index as f32 * 0.618_034).fract();
    let outward = Vec2::from_angle((index % 2) as f32 * std::f32::consts::PI + scatter * scatter * 1.6);
    let color = Vec3::new(1.0, 0.5, 0.15).lerp(Vec3::new(0.15, 0.4, 1.0), radius);
    simulate::Particle::new(outward * radius, outward.perp() * 0.48, color * 0.6)
}

fn spark_pipeline(device: &wgpu::Device, layout: &PipelineLayout, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let [vertex, fragment] = draw::SHADERS.map(|shader| Module::new(device, &shader, &()));
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    let targets =
        [Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color: add, alpha: add }), ..format.into() })];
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

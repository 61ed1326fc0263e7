//! Throws balls in a compute pass, and prints where they land.

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, CachedComputePipelineId, ComputePipelineDescriptor, PipelineCache,
};
use bevy::render::renderer::{FlushCommands, RenderContext, RenderDevice, RenderGraph, RenderGraphSystems};
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::{Render, RenderStartup, RenderSystems};
use hlsl::wgpu_30::{BindGroup, Pass, SetLayout, pipeline_constants, uniform_buffer};

hlsl::hlsl!(mod fall, file = "shaders/fall.comp", target = wgsl);

const COUNT: u32 = 4;
const GROUND: f32 = -1.0;

#[derive(Resource)]
struct FallAssets {
    shader: Handle<Shader>,
    balls: Handle<ShaderBuffer>,
}

#[derive(Resource)]
struct FallPipeline(CachedComputePipelineId);

#[derive(Resource)]
struct FallGroup(BindGroup);

fn main() -> AppExit {
    let mut app = App::new();
    // This program has no window, whose events would otherwise drive the frames.
    app.add_plugins((DefaultPlugins, ScheduleRunnerPlugin::default()));

    let world = app.world_mut();
    let shader = world.add_asset(Shader::from_wgsl(fall::WGSL, "fall.comp"));
    let balls = (0..COUNT).map(|index| fall::Ball::new([0.0, 4.0, 0.0], [index as f32, 0.0, 0.0]));
    let balls = world.add_asset(ShaderBuffer::from(balls.collect::<Vec<_>>()));
    world.spawn(Readback::buffer(balls.clone())).observe(report);

    app.sub_app_mut(RenderApp)
        .insert_resource(FallAssets { shader, balls })
        .add_systems(RenderStartup, queue_pipeline)
        .add_systems(Render, bind.in_set(RenderSystems::PrepareBindGroups).run_if(not(resource_exists::<FallGroup>)))
        .add_systems(RenderGraph, dispatch.in_set(RenderGraphSystems::Render).run_if(resource_exists::<FallGroup>))
        // A game has `bevy_core_pipeline`, which does this for it.
        .add_systems(RenderGraph, (|mut commands: FlushCommands| commands.flush()).in_set(RenderGraphSystems::Submit));
    app.run()
}

fn queue_pipeline(mut commands: Commands, assets: Res<FallAssets>, cache: Res<PipelineCache>) {
    let entries: Vec<_> = fall::Set0::LAYOUT.iter().map(Into::into).collect();
    let constants = pipeline_constants(&fall::SHADER, &fall::Specialization { ground: GROUND });
    commands.insert_resource(FallPipeline(cache.queue_compute_pipeline(ComputePipelineDescriptor {
        layout: vec![BindGroupLayoutDescriptor::new("fall", &entries)],
        shader: assets.shader.clone(),
        constants: constants.into_iter().map(|(id, value)| (id.into(), value)).collect(),
        ..default()
    })));
}

fn bind(
    mut commands: Commands,
    assets: Res<FallAssets>,
    buffers: Res<RenderAssets<GpuShaderBuffer>>,
    device: Res<RenderDevice>,
) {
    let Some(balls) = buffers.get(&assets.balls) else { return };
    let device = device.wgpu_device();
    let set = fall::Set0 {
        Physics: uniform_buffer(device, &fall::Physics::new([0.0, -10.0, 0.0], 0.01)),
        balls: hlsl::StorageBuffer::new((*balls.buffer).clone()),
    };
    commands.insert_resource(FallGroup(SetLayout::new(device, fall::Set0::LAYOUT, &[]).bind_group(device, &set)));
}

fn dispatch(mut context: RenderContext, cache: Res<PipelineCache>, pipeline: Res<FallPipeline>, group: Res<FallGroup>) {
    let Some(pipeline) = cache.get_compute_pipeline(pipeline.0) else { return };
    let mut pass = context.command_encoder().begin_compute_pass(&default());
    pass.set_pipeline(pipeline);
    pass.bind(&group.0, &[]);
    pass.dispatch_workgroups(COUNT / fall::WORKGROUP_SIZE[0], 1, 1);
}

fn report(readback: On<ReadbackComplete>, mut exit: MessageWriter<AppExit>) {
    let balls: Vec<fall::Ball> =
        readback.data.chunks(size_of::<fall::Ball>()).map(bytemuck::pod_read_unaligned).collect();
    if balls.iter().all(|ball| ball.position[1] == GROUND) {
        for ball in balls {
            println!("landed at {:.2?}", ball.position);
        }
        exit.write(AppExit::Success);
    }
}

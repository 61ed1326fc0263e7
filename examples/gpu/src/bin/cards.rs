//! Paints a texture with a compute shader on `vulkano`, and draws three cards with it.

use std::sync::Arc;

use headless::{Result, VulkanoGpu};
use hlsl::vulkano_0_35::{
    DeviceNeeds, PipelineLayout, device_extensions, device_features, shader_stages, vertex_input,
};
use hlsl_examples::{SIZE, save_png};
use vulkano::command_buffer::{RenderingAttachmentInfo, RenderingInfo};
use vulkano::format::Format;
use vulkano::image::sampler::Sampler;
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::ColorBlendState;
use vulkano::pipeline::graphics::subpass::PipelineRenderingCreateInfo;
use vulkano::pipeline::graphics::viewport::{Viewport, ViewportState};
use vulkano::pipeline::{ComputePipeline, GraphicsPipeline, PipelineBindPoint};
use vulkano::render_pass::{AttachmentLoadOp, AttachmentStoreOp};

hlsl::hlsl!(mod paint, file = "shaders/cards/paint.comp", image_formats(canvas = rgba8unorm));
hlsl::hlsl!(mod deal, file = "shaders/cards/deal.hlsl", per_instance(center, angle));

const FORMAT: Format = Format::R8G8B8A8_UNORM;
const SIDE: u32 = 256;

fn main() -> Result {
    let needs = DeviceNeeds::of(&[paint::REQUIRES, deal::REQUIRES]).feature("dynamicRendering");
    let gpu = VulkanoGpu::new(device_extensions(&needs)?, device_features(&needs)?)?;
    let (canvas, target) = (gpu.image(FORMAT, [SIDE; 2])?, gpu.image(FORMAT, SIZE)?);

    let paint_layout = PipelineLayout::new(&gpu.device, &paint::LAYOUT, &[])?;
    // SAFETY: the SPIR-V is the macro's.
    let stage = unsafe { shader_stages(&gpu.device, &paint::SHADERS, &paint::Specialization { rings: 5 }) }?.remove(0);
    let info = ComputePipelineCreateInfo::stage_layout(stage, paint_layout.handle.clone());
    let painter = ComputePipeline::new(gpu.device.clone(), None, info)?;
    // `into` compiles only because this is a `Subbuffer<paint::Palette>`.
    let palette = gpu.buffer(&[paint::Palette::new([[1.0, 0.4, 0.2], [0.2, 0.4, 1.0]])])?.index(0);
    let paint_set = paint::Set0 { Palette: palette.into(), canvas: hlsl::StorageTexture::new(canvas.clone()) };
    let paint_set = paint_layout.allocate(gpu.sets.clone(), &paint_set)?;

    let deal_layout = PipelineLayout::new(&gpu.device, &deal::LAYOUT, &[])?;
    let dealer = card_pipeline(&gpu, &deal_layout)?;
    let nearest = hlsl::Sampler::new(Sampler::new(gpu.device.clone(), Default::default())?);
    let deal_set = deal_layout.allocate(gpu.sets.clone(), &deal::Set0 { face: hlsl::Texture::new(canvas), nearest })?;
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let corners = gpu.buffer(&corners.map(deal::VertexInput::new))?;
    let cards = gpu.buffer(&[-1.0, 0.0, 1.0].map(|it: f32| deal::InstanceInput::new([it * 2.6, 0.0], it * 0.3)))?;

    let attachment = RenderingAttachmentInfo {
        load_op: AttachmentLoadOp::Clear,
        store_op: AttachmentStoreOp::Store,
        clear_value: Some([0.1, 0.12, 0.16, 1.0].into()),
        ..RenderingAttachmentInfo::image_view(target.clone())
    };
    gpu.submit(|commands| {
        commands.bind_pipeline_compute(painter)?;
        paint_layout.bind(commands, PipelineBindPoint::Compute, &paint_set, &[])?;
        // SAFETY: the shader writes only inside the canvas.
        unsafe { commands.dispatch([SIDE / paint::WORKGROUP_SIZE[0], SIDE / paint::WORKGROUP_SIZE[1], 1]) }?;

        commands.begin_rendering(RenderingInfo { color_attachments: vec![Some(attachment)], ..Default::default() })?;
        commands.bind_pipeline_graphics(dealer)?.bind_vertex_buffers(0, (corners, cards))?;
        deal_layout.bind(commands, PipelineBindPoint::Graphics, &deal_set, &[])?;
        deal_layout.push(commands, deal::PUSH_CONSTANTS, &deal::View::new(SIZE.map(|side| 160.0 / side as f32)))?;
        // SAFETY: the shaders only sample.
        unsafe { commands.draw(6, 3, 0, 0) }?.end_rendering()?;
        Ok(())
    })?;
    save_png("cards", &gpu.read_image(&target)?)
}

fn card_pipeline(gpu: &VulkanoGpu, layout: &PipelineLayout) -> Result<Arc<GraphicsPipeline>> {
    let viewport = Viewport { extent: SIZE.map(|side| side as f32), ..Default::default() };
    let rendering = PipelineRenderingCreateInfo { color_attachment_formats: vec![Some(FORMAT)], ..Default::default() };
    let targets = deal::COLOR_TARGETS.len() as u32;
    let info = GraphicsPipelineCreateInfo {
        // SAFETY: the SPIR-V is the macro's.
        stages: unsafe { shader_stages(&gpu.device, &deal::SHADERS, &()) }?.into(),
        vertex_input_state: Some(vertex_input(deal::VERTEX_BUFFERS)),
        input_assembly_state: Some(Default::default()),
        viewport_state: Some(ViewportState { viewports: vec![viewport].into(), ..Default::default() }),
        rasterization_state: Some(Default::default()),
        multisample_state: Some(Default::default()),
        color_blend_state: Some(ColorBlendState::with_attachment_states(targets, Default::default())),
        subpass: Some(rendering.into()),
        ..GraphicsPipelineCreateInfo::layout(layout.handle.clone())
    };
    Ok(GraphicsPipeline::new(gpu.device.clone(), None, info)?)
}

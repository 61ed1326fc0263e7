//! Compute and graphics pipelines.

use ash::vk;

use crate::{Gpu, Result};

/// The fixed-function state that the programs here vary. All test depth, and none blends or culls.
#[derive(Clone, Copy)]
pub struct Raster {
    /// The format of the one colour target.
    pub format: vk::Format,
    /// What the vertices make.
    pub topology: vk::PrimitiveTopology,
    /// The control points of a patch, for `PATCH_LIST`.
    pub control_points: u32,
}

impl Raster {
    /// A list of triangles.
    pub fn triangles(format: vk::Format) -> Self {
        Self { format, topology: vk::PrimitiveTopology::TRIANGLE_LIST, control_points: 1 }
    }

    /// A list of patches.
    pub fn patches(format: vk::Format, control_points: u32) -> Self {
        Self { format, topology: vk::PrimitiveTopology::PATCH_LIST, control_points }
    }
}

// SAFETY, for all below: the callers' handles are this device's.
impl Gpu {
    /// A compute pipeline.
    pub fn compute_pipeline(
        &self,
        stage: vk::PipelineShaderStageCreateInfo,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let created = unsafe { self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(self.own(created.map_err(|(_, error)| error)?[0]))
    }

    /// A graphics pipeline for [`Gpu::render`].
    pub fn graphics_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        vertex_input: &vk::PipelineVertexInputStateCreateInfo,
        layout: vk::PipelineLayout,
        raster: Raster,
    ) -> Result<vk::Pipeline> {
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(raster.topology);
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(raster.control_points);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let depth = depth.depth_test_enable(true).depth_write_enable(true);
        let targets =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let formats = [raster.format];
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(vk::Format::D32_SFLOAT);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        let created = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(self.own(created.map_err(|(_, error)| error)?[0]))
    }

    pub(crate) fn own(&self, pipeline: vk::Pipeline) -> vk::Pipeline {
        self.on_drop(move |device| unsafe { device.destroy_pipeline(pipeline, None) });
        pipeline
    }
}

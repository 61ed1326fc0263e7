//! Records commands, submits them and waits.

use ash::vk;

use crate::{Gpu, Image, Result};

// SAFETY, for all below: each handle is this device's, and no submission is under way between calls.
impl Gpu {
    /// Runs what `record` records. Its writes are visible to the host and to later submissions.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let everything = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS | Stage::HOST)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.commands).command_buffer_count(1);
        unsafe {
            let buffers = self.device.allocate_command_buffers(&info)?;
            self.device.begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default())?;
            record(buffers[0]);
            self.device.cmd_pipeline_barrier2(buffers[0], &vk::DependencyInfo::default().memory_barriers(&everything));
            self.device.end_command_buffer(buffers[0])?;
            let submission = vk::SubmitInfo::default().command_buffers(&buffers);
            self.device.queue_submit(self.queue, &[submission], vk::Fence::null())?;
            Ok(self.device.queue_wait_idle(self.queue)?)
        }
    }

    /// Clears `target` and a depth buffer, and runs the draws that `record` records.
    pub fn render(&self, target: Image, background: [f32; 4], record: impl FnOnce(vk::CommandBuffer)) -> Result {
        let attachment = |image: Image, clear| {
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view).clear_value(clear);
            info.image_layout(vk::ImageLayout::GENERAL).load_op(vk::AttachmentLoadOp::CLEAR)
        };
        let colors = [attachment(target, vk::ClearValue { color: vk::ClearColorValue { float32: background } })];
        let farthest = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let depth = attachment(self.image(vk::Format::D32_SFLOAT, target.size)?, farthest);
        let [width, height] = target.size;
        let area = vk::Rect2D::default().extent(vk::Extent2D { width, height });
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let info = vk::RenderingInfo::default().render_area(area).layer_count(1);
        self.submit(|commands| unsafe {
            self.device.cmd_begin_rendering(commands, &info.color_attachments(&colors).depth_attachment(&depth));
            self.device.cmd_set_viewport(commands, 0, &[viewport]);
            self.device.cmd_set_scissor(commands, 0, &[area]);
            record(commands);
            self.device.cmd_end_rendering(commands);
        })
    }
}

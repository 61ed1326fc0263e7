//! Creates and binds shader objects from generated `Shader`s, for `VK_EXT_shader_object`.

use alloc::vec::Vec;

use ash::ext::shader_object;
use ash::prelude::VkResult;
use ash::vk;

use super::PipelineLayout;
use super::stages::Constants;
use crate::shader::{Shader, Stage};
use crate::specialize::Specialize;

/// The shader objects that take the place of one pipeline.
#[derive(Debug)]
#[non_exhaustive]
pub struct ShaderObjects {
    /// Vulkan's handles, in the order of the shaders.
    pub handles: Vec<vk::ShaderEXT>,
    /// The stage of each.
    pub stages: Vec<vk::ShaderStageFlags>,
}

impl ShaderObjects {
    /// Creates an object for each shader. Several are linked, so they must be the stages of one graphics pipeline.
    /// `constants` is a generated `Specialization`, or `&()` for the defaults.
    ///
    /// # Safety
    /// As for `create_shaders`.
    pub unsafe fn new(
        api: &shader_object::Device,
        layout: &PipelineLayout,
        shaders: &[Shader],
        constants: &dyn Specialize,
    ) -> VkResult<Self> {
        let (sets, constants) = (layout.set_handles(), Constants::new(constants));
        let has = |stage| shaders.iter().any(|shader| shader.stage == stage);
        let mut infos = Vec::new();
        for shader in shaders {
            let mut flags = vk::ShaderCreateFlagsEXT::empty();
            if shaders.len() > 1 {
                flags |= vk::ShaderCreateFlagsEXT::LINK_STAGE;
            }
            if shader.stage == Stage::Mesh && !has(Stage::Amplification) {
                flags |= vk::ShaderCreateFlagsEXT::NO_TASK_SHADER;
            }
            // Where no given stage follows, the last that could is the one that a program is most likely to bind.
            let followers = followers(shader.stage);
            let next = followers.iter().find(|&&stage| has(stage)).or(followers.last());
            let info = vk::ShaderCreateInfoEXT::default()
                .flags(flags)
                .stage(shader.stage.into())
                .next_stage(next.map_or_else(Default::default, |&stage| stage.into()))
                .code_type(vk::ShaderCodeTypeEXT::SPIRV)
                .code(bytemuck::cast_slice(shader.for_vulkan()))
                .name(shader.entry_point)
                .set_layouts(&sets)
                .push_constant_ranges(layout.push_range.as_slice())
                .specialization_info(&constants.info);
            infos.push(info);
        }
        let stages = infos.iter().map(|info| info.stage).collect();
        match unsafe { api.create_shaders(&infos, None) } {
            Ok(handles) => Ok(Self { handles, stages }),
            Err((handles, error)) => {
                unsafe { Self { handles, stages }.destroy(api) };
                Err(error)
            }
        }
    }

    /// Binds each to its stage. A draw also needs the other stages that the device has to be bound to nothing.
    ///
    /// # Safety
    /// As for `cmd_bind_shaders`.
    pub unsafe fn bind(&self, api: &shader_object::Device, commands: vk::CommandBuffer) {
        unsafe { api.cmd_bind_shaders(commands, &self.stages, &self.handles) };
    }

    /// Destroys them.
    ///
    /// # Safety
    /// As for `destroy_shader`.
    pub unsafe fn destroy(&self, api: &shader_object::Device) {
        self.handles.iter().for_each(|&handle| unsafe { api.destroy_shader(handle, None) });
    }
}

/// The stages that can come right after `stage`, nearest first.
fn followers(stage: Stage) -> &'static [Stage] {
    match stage {
        Stage::Vertex => &[Stage::Hull, Stage::Geometry, Stage::Fragment],
        Stage::Hull => &[Stage::Domain],
        Stage::Domain => &[Stage::Geometry, Stage::Fragment],
        Stage::Geometry | Stage::Mesh => &[Stage::Fragment],
        Stage::Amplification => &[Stage::Mesh],
        _ => &[],
    }
}

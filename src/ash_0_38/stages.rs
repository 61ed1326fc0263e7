//! Creates shader modules from generated `Shader`s, and the stage descriptions that a pipeline takes.
//!
//! All the stages share one set of specialization constants.

use alloc::ffi::CString;
use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::{Device, vk};

use crate::shader::{Shader, Stage};
use crate::specialize::Specialize;

/// The shader modules of one pipeline. They can be destroyed as soon as it has been created.
#[derive(Debug)]
pub struct ShaderStages {
    modules: Vec<Module>,
    constants: Constants,
}

#[derive(Debug)]
struct Module {
    handle: vk::ShaderModule,
    stage: Stage,
    entry_point: CString,
}

#[derive(Debug, Default)]
pub(super) struct Constants {
    /// It points into the heap blocks of `entries` and `data`, which never change once it is set.
    pub info: vk::SpecializationInfo<'static>,
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
}

impl ShaderStages {
    /// Creates a module for each shader. `constants` is a generated `Specialization`, or `&()` for the defaults.
    ///
    /// # Safety
    /// As for `Device::create_shader_module`.
    pub unsafe fn new(device: &Device, shaders: &[Shader], constants: &dyn Specialize) -> VkResult<Self> {
        let mut stages = Self { modules: Vec::new(), constants: Constants::new(constants) };
        for shader in shaders {
            let created = unsafe {
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(shader.for_vulkan()), None)
            };
            let handle = created.inspect_err(|_| unsafe { stages.destroy(device) })?;
            stages.modules.push(Module { handle, stage: shader.stage, entry_point: shader.entry_point.into() });
        }
        Ok(stages)
    }

    /// The description of each stage, in the order of the shaders.
    pub fn infos(&self) -> Vec<vk::PipelineShaderStageCreateInfo<'_>> {
        let base = vk::PipelineShaderStageCreateInfo::default().specialization_info(&self.constants.info);
        self.modules.iter().map(|it| base.stage(it.stage.into()).module(it.handle).name(&it.entry_point)).collect()
    }

    /// Destroys the modules.
    ///
    /// # Safety
    /// As for `Device::destroy_shader_module`.
    pub unsafe fn destroy(&self, device: &Device) {
        for module in &self.modules {
            unsafe { device.destroy_shader_module(module.handle, None) };
        }
    }
}

impl Constants {
    pub fn new(values: &dyn Specialize) -> Self {
        let Self { mut info, mut entries, mut data } = Self::default();
        values.for_each(&mut |id, value| {
            entries.push(vk::SpecializationMapEntry {
                constant_id: id.number,
                offset: data.len() as u32,
                size: value.size,
            });
            data.extend_from_slice(&value.bytes[..value.size]);
        });
        (info.map_entry_count, info.p_map_entries) = (entries.len() as u32, entries.as_ptr());
        (info.data_size, info.p_data) = (data.len(), data.as_ptr().cast());
        Self { info, entries, data }
    }
}

//! Creates the shader stages and the vertex input that `vulkano`'s pipelines take.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ash::vk;
use bytemuck::pod_read_unaligned as read;
use vulkano::device::Device;
use vulkano::half::f16;
use vulkano::pipeline::PipelineShaderStageCreateInfo;
use vulkano::pipeline::graphics::vertex_input::{
    VertexInputAttributeDescription, VertexInputBindingDescription, VertexInputRate, VertexInputState,
};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo, SpecializationConstant};
use vulkano::{Validated, VulkanError};

use crate::shader::Shader;
use crate::specialize::Specialize;
use crate::vertex::VertexBuffer;

/// Creates a stage for each shader, in order. `constants` is a generated `Specialization`, or `&()` for the defaults.
///
/// # Safety
/// As for `ShaderModule::new`: the SPIR-V must be valid. That of the macro and of `reload` is, unless it has inline
/// SPIR-V that is not.
pub unsafe fn shader_stages(
    device: &Arc<Device>,
    shaders: &[Shader],
    constants: &dyn Specialize,
) -> Result<Vec<PipelineShaderStageCreateInfo>, Validated<VulkanError>> {
    let stage = |shader: &Shader| {
        let module = unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(shader.for_vulkan())) }?;
        let mut values = Vec::new();
        // One `Specialization` serves all stages, and a module has only the constants that it uses.
        constants.for_each(&mut |id, value| {
            let default = module.specialization_constants().get(&id.number);
            values.extend(default.map(|default| (id.number, of_same_type(default, &value.bytes[..value.size]))));
        });
        let entry_point = module.specialize(values.into_iter().collect())?.single_entry_point();
        Ok(PipelineShaderStageCreateInfo::new(entry_point.expect("a `Shader` has one entry point")))
    };
    shaders.iter().map(stage).collect()
}

fn of_same_type(default: &SpecializationConstant, bytes: &[u8]) -> SpecializationConstant {
    use SpecializationConstant::*;
    match default {
        Bool(_) => Bool(read::<u32>(bytes) != 0),
        U8(_) => U8(read(bytes)),
        U16(_) => U16(read(bytes)),
        U32(_) => U32(read(bytes)),
        U64(_) => U64(read(bytes)),
        I8(_) => I8(read(bytes)),
        I16(_) => I16(read(bytes)),
        I32(_) => I32(read(bytes)),
        I64(_) => I64(read(bytes)),
        F16(_) => F16(f16::from_bits(read(bytes))),
        F32(_) => F32(read(bytes)),
        F64(_) => F64(read(bytes)),
    }
}

/// Describes a generated `VERTEX_BUFFERS`. Each buffer's binding is its index.
pub fn vertex_input(buffers: &[VertexBuffer]) -> VertexInputState {
    let mut state = VertexInputState::new();
    for (buffer, binding) in buffers.iter().zip(0..) {
        let input_rate =
            if buffer.per_instance { VertexInputRate::Instance { divisor: 1 } } else { VertexInputRate::Vertex };
        let description = VertexInputBindingDescription { stride: buffer.stride, input_rate, ..Default::default() };
        state = state.binding(binding, description);
        for it in buffer.attributes {
            let format = vk::Format::from(it.format).try_into().expect("vulkano has every format of Vulkan 1.0");
            let description =
                VertexInputAttributeDescription { binding, format, offset: it.offset, ..Default::default() };
            state = state.attribute(it.location, description);
        }
    }
    state
}

//! Generated modules on `vulkano`, each on a device that has only what it needs.

use headless::{Commands, Result, VulkanoGpu};
use shaders::vulkano_0_35::{
    BufferRange, DeviceNeeds, PipelineLayout, SetLayout, device_extensions, device_features, shader_stages,
};
use shaders::{Shader, Specialize, StorageBuffer, StorageTexture, UniformBuffer, hlsl};
use vulkano::descriptor_set::layout::DescriptorSetLayoutCreateFlags as Flags;
use vulkano::format::Format;
use vulkano::image::sampler::Sampler;
use vulkano::pipeline::ComputePipeline;
use vulkano::pipeline::PipelineBindPoint::Compute;
use vulkano::pipeline::compute::ComputePipelineCreateInfo;

fn open(needs: DeviceNeeds) -> Result<VulkanoGpu> {
    VulkanoGpu::new(device_extensions(&needs)?, device_features(&needs)?)
}

/// Runs one workgroup, after `bind` has recorded its descriptors.
fn dispatch(
    gpu: &VulkanoGpu,
    layout: &PipelineLayout,
    (shader, constants): (Shader, &dyn Specialize),
    bind: impl FnOnce(&mut Commands) -> Result,
) -> Result {
    // SAFETY: the SPIR-V is the macro's.
    let stage = unsafe { shader_stages(&gpu.device, &[shader], constants) }?.remove(0);
    let info = ComputePipelineCreateInfo::stage_layout(stage, layout.handle.clone());
    let pipeline = ComputePipeline::new(gpu.device.clone(), None, info)?;
    gpu.submit(|commands| {
        bind(commands.bind_pipeline_compute(pipeline)?)?;
        // SAFETY: the shaders here stay inside their buffers.
        Ok(unsafe { commands.dispatch([1; 3]) }.map(drop)?)
    })
}

#[test]
fn constants_offsets_and_features_reach_the_shader() -> Result {
    hlsl!(mod sum, {
        [[vk::constant_id(0)]] const bool is_on = false;
        [[vk::constant_id(1)]] const double factor = 1;
        struct Push { [[vk::offset(8)]] uint a; uint b; };
        [[vk::push_constant]] Push push;
        cbuffer Step { uint4 step[16]; };
        StructuredBuffer<uint> window;
        RWStructuredBuffer<uint64_t> result;
        [numthreads(1, 1, 1)] void main() { result[0] = is_on * factor * (push.a + 2 * push.b) + step[0].x + window[0]; }
    });
    let gpu = open(DeviceNeeds::of(&[sum::REQUIRES]))?;
    let layout =
        PipelineLayout::new(&gpu.device, &sum::LAYOUT, &[sum::Set0::STEP.dynamic(), sum::Set0::WINDOW.dynamic()])?;
    let result = gpu.buffer(&[0u64])?;
    let set = sum::Set0 {
        Step: UniformBuffer::new(gpu.buffer(&[1000, 2000].map(|it| sum::Step::new([[it; 4]; 16])))?),
        window: StorageBuffer::new(BufferRange::window(gpu.buffer(&[[30_000u32; 64], [40_000; 64]])?, 4)),
        result: result.clone().into(),
    };
    let set = layout.allocate(gpu.sets.clone(), &set)?;
    dispatch(&gpu, &layout, (sum::SHADER, &sum::Specialization { is_on: true, factor: 10.0 }), |commands| {
        layout.bind(commands, Compute, &set, &[256, 256])?;
        Ok(layout.push(commands, sum::PUSH_CONSTANTS, &sum::Push::new(1, 3))?)
    })?;
    assert_eq!(result.read()?[0], 42_070);
    Ok(())
}

#[test]
fn slots_are_written_singly_beside_a_pushed_set() -> Result {
    hlsl!(mod pick, {
        [[vk::binding(0, 0)]] StructuredBuffer<float> sources[];
        [[vk::binding(0, 1)]] RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = sources[1][0] + sources[5][0]; }
    });
    let overrides = [pick::Set0::SOURCES.variable_count(16)];
    let gpu = open(DeviceNeeds::of(&[pick::REQUIRES]).bindings(&overrides).extension(c"VK_KHR_push_descriptor"))?;
    let bindless = SetLayout::new(&gpu.device, pick::Set0::LAYOUT, &overrides)?;
    let pushed = SetLayout::with_options(&gpu.device, pick::Set1::LAYOUT, &[], Flags::PUSH_DESCRIPTOR, &[])?;
    let layout = PipelineLayout::with_sets(&gpu.device, &pick::LAYOUT, &[&bindless, &pushed])?;
    let set = bindless.allocate_with_count(gpu.sets.clone(), &pick::Set0 { sources: &[] }, 6)?;
    for (slot, value) in [(1, 2.0), (5, 30.0)] {
        let element = pick::Set0::sources_at(slot, gpu.buffer(&[value])?.into());
        // SAFETY: the set is not in use.
        unsafe { bindless.write_elements(&set, &[element]) }?;
    }
    let result = gpu.buffer(&[0.0])?;
    dispatch(&gpu, &layout, (pick::SHADER, &()), |commands| {
        layout.bind(commands, Compute, &set, &[])?;
        Ok(layout.push_set(commands, Compute, &pick::Set1 { result: result.clone().into() })?)
    })?;
    assert_eq!(result.read()?[0], 32.0);
    Ok(())
}

#[test]
fn an_immutable_sampler_is_the_layouts() -> Result {
    hlsl!(mod look, {
        Texture2D image;
        SamplerState fixed;
        [[vk::combinedImageSampler]] [[vk::binding(7)]] Texture2D both;
        [[vk::combinedImageSampler]] [[vk::binding(7)]] SamplerState both_sampler;
        float4 main() : SV_Target { return image.Sample(fixed, 0) + both.Sample(both_sampler, 0); }
    });
    let gpu = open(DeviceNeeds::of(&[look::REQUIRES]))?;
    let (sampler, view) =
        (Sampler::new(gpu.device.clone(), Default::default())?, gpu.image(Format::R32_SFLOAT, [1, 1])?);
    let samplers = [look::Set0::FIXED, look::Set0::BOTH].map(|binding| (binding, sampler.clone()));
    let layout = SetLayout::with_options(&gpu.device, look::Set0::LAYOUT, &[], Flags::empty(), &samplers)?;
    let set = look::Set0 {
        image: shaders::Texture::new(view.clone()),
        fixed: shaders::Sampler::new(sampler.clone()),
        both: shaders::CombinedTexture::new(view, sampler),
    };
    assert_eq!(layout.writes(&set).iter().map(|write| write.binding()).collect::<Vec<_>>(), [0, 7]);
    layout.allocate(gpu.sets.clone(), &set)?;
    Ok(())
}

#[test]
#[should_panic = "the shader declares `target` as R32G32B32A32_SFLOAT, but the view is R8G8B8A8_UNORM"]
fn a_view_of_the_wrong_format_is_refused() {
    hlsl!(mod fill, { RWTexture2D<float4> target; [numthreads(1, 1, 1)] void main() { target[uint2(0, 0)] = 1; } });
    let gpu = open(DeviceNeeds::of(&[fill::REQUIRES])).unwrap();
    let target = StorageTexture::new(gpu.image(Format::R8G8B8A8_UNORM, [1, 1]).unwrap());
    SetLayout::new(&gpu.device, fill::Set0::LAYOUT, &[]).unwrap().writes(&fill::Set0 { target });
}

#[test]
fn what_is_newer_than_vulkano_is_an_error() {
    let needs = DeviceNeeds::default().feature("shaderBFloat16Type");
    assert!(device_features(&needs).unwrap_err().problem.contains("`shaderBFloat16Type`"));
    assert!(device_extensions(&needs).unwrap_err().problem.contains("`VK_KHR_shader_bfloat16`"));
    let known = DeviceNeeds::default().feature("storageBuffer16BitAccess").feature("textureCompressionASTC_LDR");
    let features = device_features(&known).unwrap();
    assert!(features.storage_buffer16_bit_access && features.texture_compression_astc_ldr);
}

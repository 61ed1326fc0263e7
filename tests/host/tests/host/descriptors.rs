//! Descriptors as engines bind them: by slot, pushed, in buffers, and with shared layouts. Each device here has only
//! what `DeviceNeeds` lists.

use ash::vk;
use headless::{Buffer, Gpu};
use shaders::ash_0_38::{
    Ash, BufferRange, DescriptorBuffers, DeviceNeeds, PipelineLayout, SetLayout, ShaderObjects, ShaderStages,
};
use shaders::{Sampler, StorageBuffer, Texture, UniformBuffer, hlsl};

hlsl!(mod frame, header = "shaders/frame.hlsli", bindings = auto);
hlsl!(mod pick, bindings = auto, shared(frame::Set0), {
    #include "shaders/frame.hlsli"
    [numthreads(1, 1, 1)] void main() { statistics[0] = textures[frame_index].Load(0); }
});
hlsl!(mod blend, bindings = auto, {
    cbuffer Where : register(b0) { float u; };
    SamplerState filtered : register(s0);
    RWStructuredBuffer<float> result : register(u0);
    Texture2D<float> ramps[2] : register(t0);
    [numthreads(1, 1, 1)] void main() { result[0] = ramps[1].SampleLevel(filtered, float2(u, 0), 0); }
});

const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

// SAFETY, for all below: every handle is the device's, and `submit` waits for its commands.

fn open(needs: DeviceNeeds) -> Gpu {
    let needs = Gpu::FEATURES.into_iter().fold(needs, DeviceNeeds::feature);
    Gpu::with(|instance, physical, info| Ok(unsafe { needs.create_device(instance, physical, info) }?)).unwrap()
}

/// Dispatches one workgroup after `bind`, and destroys `layout`.
fn run(
    gpu: &Gpu,
    shaders: &[shaders::Shader],
    layout: PipelineLayout,
    bind: impl FnOnce(&PipelineLayout, vk::CommandBuffer),
) {
    let is_buffered = layout.sets[0].flags().contains(vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT);
    let flags = if is_buffered { vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT } else { Default::default() };
    unsafe {
        let stages = ShaderStages::new(&gpu.device, shaders, &()).unwrap();
        let info = vk::ComputePipelineCreateInfo::default().flags(flags).stage(stages.infos()[0]).layout(layout.handle);
        let pipeline = gpu.device.create_compute_pipelines(Default::default(), &[info], None).unwrap()[0];
        let record = |commands| {
            gpu.device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
            bind(&layout, commands);
            gpu.device.cmd_dispatch(commands, 1, 1, 1);
        };
        gpu.submit(record).unwrap();
        gpu.device.destroy_pipeline(pipeline, None);
        stages.destroy(&gpu.device);
        layout.destroy(&gpu.device);
    }
}

fn texel(gpu: &Gpu, value: u32) -> Texture<Ash, shaders::dimension::D2, u32> {
    Texture::new((gpu.texture(vk::Format::R32_UINT, [1, 1], &[value]).unwrap().view, vk::ImageLayout::GENERAL))
}

/// A frame that picks slot 5, and the buffer of its result.
fn empty_frame(gpu: &Gpu) -> (frame::Set0<'static, Ash>, Buffer) {
    let result = gpu.buffer(&[0u32]).unwrap();
    let constants = UniformBuffer::new(gpu.buffer(&[frame::Frame::new(5)]).unwrap().handle);
    (
        frame::Set0 {
            Frame: constants,
            statistics: StorageBuffer::new(BufferRange::new(result.handle, 0, 4)),
            textures: &[],
        },
        result,
    )
}

/// Writes `slot` of an array that has 6, and reads slot 5 through a pipeline whose layout `is_shared` or not.
fn pick_from_slot(slot: u32, is_shared: bool) -> Vec<u32> {
    let textures = frame::Set0::TEXTURES.variable_count(4096).update_unused_while_pending();
    let overrides = [textures, frame::Set0::FRAME.dynamic(), frame::Set0::STATISTICS.partially_bound()];
    let gpu = open(DeviceNeeds::of(&[pick::REQUIRES]).bindings(&overrides));
    let (device, (resources, result)) = (&gpu.device, empty_frame(&gpu));
    unsafe {
        let shared = SetLayout::new(device, frame::Set0::LAYOUT, &overrides).unwrap();
        let pool = gpu.descriptor_pool(1, &shared.pool_sizes(1)).unwrap();
        let set = shared.allocate_with_count(device, pool, &resources, 6).unwrap();
        let elements = [frame::Set0::textures_at(slot, texel(&gpu, 42)), frame::Set0::textures_at(2, texel(&gpu, 7))];
        shared.write_elements(device, set, &elements);
        let layout = PipelineLayout::with_sets(device, &pick::LAYOUT, &[&shared][..usize::from(is_shared)]).unwrap();
        run(&gpu, &pick::SHADERS, layout, |layout, commands| layout.bind(device, commands, COMPUTE, set, &[0]));
        shared.destroy(device);
    }
    gpu.read(result).unwrap()
}

#[test]
fn one_slot_of_a_shared_array_is_written() {
    assert_eq!(pick_from_slot(5, true), [42]);
}

#[test]
#[should_panic = "`textures` has room for 6 descriptors"]
fn a_slot_past_the_variable_count_is_refused() {
    pick_from_slot(6, true);
}

#[test]
#[should_panic = "set 0 was allocated with other bindings or overrides"]
fn a_pipeline_that_forgets_the_overrides_is_refused() {
    pick_from_slot(5, false);
}

#[test]
#[should_panic = "this layout was made for another module's set"]
fn another_modules_layout_is_refused() {
    let gpu = open(DeviceNeeds::default());
    unsafe {
        let other = SetLayout::new(&gpu.device, blend::Set0::LAYOUT, &[]).unwrap();
        PipelineLayout::with_sets(&gpu.device, &pick::LAYOUT, &[&other]).unwrap();
    }
}

/// A set that gives 15 if it is sampled with a linear filter. Its own sampler is `sampler`.
fn halfway(gpu: &Gpu, sampler: vk::Sampler) -> (blend::Set0<Ash>, Buffer) {
    let ramp = |texels: [f32; 2]| gpu.texture(vk::Format::R32_SFLOAT, [2, 1], &texels).unwrap().view;
    let result = gpu.buffer(&[0f32]).unwrap();
    let set = blend::Set0 {
        Where: UniformBuffer::new(gpu.buffer(&[blend::Where::new(0.5)]).unwrap().handle),
        filtered: Sampler::new(sampler),
        result: StorageBuffer::new(BufferRange::new(result.handle, 0, 4)),
        ramps: [[0.0; 2], [10.0, 20.0]].map(|texels| Texture::new((ramp(texels), vk::ImageLayout::GENERAL))),
    };
    (set, result)
}

#[test]
fn a_set_is_pushed_and_its_immutable_sampler_is_the_layouts() {
    let gpu = open(DeviceNeeds::of(&[blend::REQUIRES]).extension(ash::khr::push_descriptor::NAME));
    let (api, (set, result)) =
        (ash::khr::push_descriptor::Device::new(&gpu.instance, &gpu.device), halfway(&gpu, vk::Sampler::null()));
    let overrides = [blend::Set0::FILTERED.immutable(gpu.sampler(vk::Filter::LINEAR, None).unwrap())];
    unsafe {
        let flags = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
        let pushed = SetLayout::with_flags(&gpu.device, blend::Set0::LAYOUT, &overrides, flags).unwrap();
        let layout = PipelineLayout::with_sets(&gpu.device, &blend::LAYOUT, &[&pushed]).unwrap();
        run(&gpu, &blend::SHADERS, layout, |layout, commands| layout.push_set(&api, commands, COMPUTE, &set));
        pushed.destroy(&gpu.device);
    }
    assert_eq!(gpu.read::<f32>(result).unwrap(), [15.0]);
}

#[test]
fn a_set_is_written_to_a_descriptor_buffer() {
    let gpu = open(DeviceNeeds::of(&[blend::REQUIRES]).feature("descriptorBuffer"));
    let (mut set, result) = halfway(&gpu, gpu.sampler(vk::Filter::LINEAR, None).unwrap());
    let ramp = blend::Set0::ramps_at(1, set.ramps[1]);
    set.ramps[1] = set.ramps[0];
    unsafe {
        let buffers = DescriptorBuffers::new(&gpu.instance, gpu.physical, &gpu.device, false);
        let flags = vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT;
        let in_memory = SetLayout::with_flags(&gpu.device, blend::Set0::LAYOUT, &[], flags).unwrap();
        let mut bytes = vec![0; buffers.size_of(&in_memory) as usize];
        buffers.write(&in_memory, &set, &mut bytes);
        buffers.write_elements(&in_memory, &[ramp], &mut bytes);
        let usage =
            vk::BufferUsageFlags::RESOURCE_DESCRIPTOR_BUFFER_EXT | vk::BufferUsageFlags::SAMPLER_DESCRIPTOR_BUFFER_EXT;
        let address = gpu.address(gpu.buffer_for(usage, &bytes).unwrap());
        let layout = PipelineLayout::with_sets(&gpu.device, &blend::LAYOUT, &[&in_memory]).unwrap();
        run(&gpu, &blend::SHADERS, layout, |layout, commands| {
            let binding =
                vk::DescriptorBufferBindingInfoEXT::default().address(address).usage(usage | Gpu::BUFFER_USAGE);
            buffers.api.cmd_bind_descriptor_buffers(commands, &[binding]);
            buffers.api.cmd_set_descriptor_buffer_offsets(commands, COMPUTE, layout.handle, 0, &[0], &[0]);
        });
        in_memory.destroy(&gpu.device);
    }
    assert_eq!(gpu.read::<f32>(result).unwrap(), [15.0]);
}

#[test]
fn shader_objects_take_the_place_of_pipelines() {
    hlsl!(mod linked, {
        [shader("vertex")] float4 VS(out float shade : SHADE) : SV_Position { shade = 1; return 0; }
        [shader("pixel")] float4 PS(float shade : SHADE) : SV_Target { return shade; }
    });
    let gpu = open(DeviceNeeds::of(&[blend::REQUIRES]).feature("shaderObject"));
    let (device, api) = (&gpu.device, ash::ext::shader_object::Device::new(&gpu.instance, &gpu.device));
    let (resources, result) = halfway(&gpu, gpu.sampler(vk::Filter::LINEAR, None).unwrap());
    unsafe {
        let layout = PipelineLayout::new(device, &blend::LAYOUT, &[]).unwrap();
        let set = layout.allocate(device, gpu.descriptor_pool(1, &layout.pool_sizes(1)).unwrap(), &resources).unwrap();
        let [compute, graphics] =
            [&blend::SHADERS[..], &linked::SHADERS].map(|it| ShaderObjects::new(&api, &layout, it, &()).unwrap());
        let record = |commands| {
            compute.bind(&api, commands);
            layout.bind(device, commands, COMPUTE, set, &[]);
            device.cmd_dispatch(commands, 1, 1, 1);
        };
        gpu.submit(record).unwrap();
        assert_eq!(graphics.stages, [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]);
        [compute, graphics].iter().for_each(|objects| objects.destroy(&api));
        layout.destroy(device);
    }
    assert_eq!(gpu.read::<f32>(result).unwrap(), [15.0]);
}

//! WGSL through the macro, on wgpu devices that have only what the shaders ask for.

use headless::WebGpu;
use shaders::wgpu_31::{DeviceNeeds, Module, Pass, PipelineLayout, Wgpu, storage_buffer};
use shaders::{Pipeline, Sampler, StorageBuffer, StorageTexture, Texture, hlsl};
use wgpu::{Features, Limits};

fn exact_device<P: Pipeline>() -> WebGpu {
    let (needs, adapter) = (DeviceNeeds::default().pipeline::<P>(&[]), WebGpu::adapter().unwrap());
    needs.check(&adapter).unwrap();
    // SAFETY: the shaders are the tests' own.
    let experimental_features = unsafe { wgpu::ExperimentalFeatures::enabled() };
    WebGpu::open(&adapter, &wgpu::DeviceDescriptor { experimental_features, ..needs.descriptor() }).unwrap()
}

/// Makes a pipeline on an exact device, and returns the features that the device was given.
fn features_that_suffice<P: Pipeline>() -> Features {
    let gpu = exact_device::<P>();
    let layout = PipelineLayout::new(&gpu.device, &P::LAYOUT, &[]);
    Module::new(&gpu.device, &P::SHADERS[0], &()).compute_pipeline(&gpu.device, &layout);
    DeviceNeeds::default().pipeline::<P>(&[]).features
}

fn dispatch(gpu: &WebGpu, module: &Module, layout: &PipelineLayout, bind: impl FnOnce(&mut wgpu::ComputePass)) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&module.compute_pipeline(&gpu.device, layout));
    bind(&mut pass);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
}

fn numbers(gpu: &WebGpu, values: &[u32]) -> StorageBuffer<Wgpu, [u32]> {
    storage_buffer(&gpu.device, values, wgpu::BufferUsages::empty())
}

fn read(gpu: &WebGpu, buffer: &StorageBuffer<Wgpu, [u32]>) -> Vec<u32> {
    gpu.read(&buffer.handle().buffer).unwrap()
}

#[test]
fn an_expression_is_text() {
    const TEXT: &str = hlsl!(stage = fragment, target = web, {
        float4 main() : SV_Target { return __TARGET_WEB__; }
    });
    assert!(TEXT.contains("@fragment") && TEXT.contains("vec4f(1"), "{TEXT}");
}

#[test]
fn a_module_runs_with_its_constants_and_its_waves() {
    hlsl!(mod sum, target = web, {
        RWStructuredBuffer<uint> values;
        [[vk::constant_id(7)]] const uint factor = 1;
        [[vk::constant_id(8)]] const uint unused = 1;
        [numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) { values[id] = WaveActiveSum(values[id]) * factor; }
    });
    assert_eq!(sum::SHADER.wgsl, Some(sum::WGSL));
    let gpu = exact_device::<sum::Pipeline>();
    let (layout, values) = (PipelineLayout::new(&gpu.device, &sum::LAYOUT, &[]), numbers(&gpu, &[1, 2, 3, 4]));
    let module = Module::new(&gpu.device, &sum::SHADER, &sum::Specialization { factor: 3 });
    let group = layout.bind_group(&gpu.device, &sum::Set0 { values: values.clone() });
    dispatch(&gpu, &module, &layout, |pass| pass.bind(&group, &[]));
    assert_eq!(read(&gpu, &values), [30; 4]);
}

#[test]
fn variants_and_reloading_give_text() {
    hlsl!(mod scale, file = "shaders/doubling.comp", target = wgsl, permutations(FACTOR = [3, 5]));
    let [three, five] = scale::Variant::ALL.map(scale::wgsl);
    assert!(three.contains("3u") && five.contains("5u"), "{three}{five}");
    assert_eq!(scale::reload(scale::Variant::ALL[1]).unwrap().shaders()[0].wgsl, Some(five));
}

macro_rules! for_spirv_and_wgsl {
    ($($name:ident = $target:ident),*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn push_constants_may_start_at_an_offset() {
                hlsl!(mod late, target = $target, source = "
                    struct Late { [[vk::offset(16)]] uint value; };
                    [[vk::push_constant]] Late late;
                    RWStructuredBuffer<uint> values;
                    [numthreads(1, 1, 1)] void main() { values[0] = late.value; }");
                let gpu = exact_device::<late::Pipeline>();
                let (layout, values) = (PipelineLayout::new(&gpu.device, &late::LAYOUT, &[]), numbers(&gpu, &[0]));
                let group = layout.bind_group(&gpu.device, &late::Set0 { values: values.clone() });
                dispatch(&gpu, &Module::new(&gpu.device, &late::SHADER, &()), &layout, |pass| {
                    pass.bind(&group, &[]);
                    pass.push(late::PUSH_CONSTANTS, &late::Late::new(9));
                });
                assert_eq!(read(&gpu, &values), [9]);
            }

            #[test]
            fn integers_are_gathered_with_a_sampler_that_does_not_filter() {
                hlsl!(mod gather, target = $target, source = "
                    Texture2D<uint> ids; SamplerState nearest; RWStructuredBuffer<uint> values;
                    [numthreads(1, 1, 1)] void main() { values[0] = dot(ids.Gather(nearest, 0.5), 1); }");
                let gpu = exact_device::<gather::Pipeline>();
                let (layout, values) = (PipelineLayout::new(&gpu.device, &gather::LAYOUT, &[]), numbers(&gpu, &[0]));
                let texture = gpu.texture(wgpu::TextureFormat::R32Uint, [2, 2]);
                let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(8), ..Default::default() };
                let texels = bytemuck::bytes_of(&[1_u32, 2, 4, 8]);
                gpu.queue.write_texture(texture.as_image_copy(), texels, rows, texture.size());
                let ids = Texture::new(texture.create_view(&Default::default()));
                let nearest = Sampler::new(gpu.device.create_sampler(&Default::default()));
                let group = layout.bind_group(&gpu.device, &gather::Set0 { ids, nearest, values: values.clone() });
                dispatch(&gpu, &Module::new(&gpu.device, &gather::SHADER, &()), &layout, |pass| pass.bind(&group, &[]));
                assert_eq!(read(&gpu, &values), [15]);
            }
        }
    )*};
}
for_spirv_and_wgsl!(from_spirv = wgpu, from_wgsl = wgsl);

#[test]
fn a_texture_takes_atomics() {
    hlsl!(mod count, target = wgsl, {
        RWTexture2D<uint> counts;
        [numthreads(8, 1, 1)] void main() { InterlockedAdd(counts[uint2(0, 0)], 2); }
    });
    let gpu = exact_device::<count::Pipeline>();
    let layout = PipelineLayout::new(&gpu.device, &count::LAYOUT, &[]);
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: Default::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R32Uint,
        usage: wgpu::TextureUsages::STORAGE_BINDING
            | wgpu::TextureUsages::STORAGE_ATOMIC
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let counts = StorageTexture::new(texture.create_view(&Default::default()));
    let group = layout.bind_group(&gpu.device, &count::Set0 { counts });
    dispatch(&gpu, &Module::new(&gpu.device, &count::SHADER, &()), &layout, |pass| pass.bind(&group, &[]));
    assert_eq!(gpu.read_texture::<u32>(&texture).unwrap(), [16]);
}

#[test]
fn a_plain_shader_needs_only_the_defaults() {
    hlsl!(mod plain, file = "shaders/doubling.comp", target = web, defines(FACTOR = 2));
    assert_eq!(DeviceNeeds::default().pipeline::<plain::Pipeline>(&[]), DeviceNeeds::default());
}

#[test]
fn the_features_of_code_and_of_layouts_suffice() {
    hlsl!(mod wide, target = wgsl, args = "-enable-16bit-types", {
        RWStructuredBuffer<uint64_t> longs; RWStructuredBuffer<half> halves; RWStructuredBuffer<double> doubles;
        [numthreads(1, 1, 1)] void main() { InterlockedAdd(longs[0], 1); halves[0] *= 3; doubles[0] *= 3; }
    });
    let wanted =
        Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_ALL_OPS | Features::SHADER_F16 | Features::SHADER_F64;
    assert_eq!(features_that_suffice::<wide::Pipeline>(), wanted);

    hlsl!(mod bindless, target = wgsl, {
        Texture2D textures[40];
        [[vk::image_format("rgba16f")]] RWTexture2D<float4> sum;
        [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) { sum[id.xx] += textures[NonUniformResourceIndex(id)][id.xx]; }
    });
    let wanted = Features::TEXTURE_BINDING_ARRAY
        | Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING
        | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    assert_eq!(features_that_suffice::<bindless::Pipeline>(), wanted);

    hlsl!(mod query, target = wgsl, {
        RaytracingAccelerationStructure scene; RWStructuredBuffer<uint> hits;
        [numthreads(1, 1, 1)] void main() {
            RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
            RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
            query.TraceRayInline(scene, 0, 255, ray);
            query.Proceed();
            hits[0] = query.CommittedStatus();
        }
    });
    assert_eq!(features_that_suffice::<query::Pipeline>(), Features::EXPERIMENTAL_RAY_QUERY);
}

#[test]
fn limits_rise_to_what_a_shader_takes() {
    hlsl!(mod large, target = wgsl, {
        [[vk::binding(0, 5)]] RWStructuredBuffer<float3> a;
        RWStructuredBuffer<float3> b, c, d, e, f, g, h, i;
        groupshared float3 tile[1500];
        [numthreads(512, 2, 1)] void main(uint id : SV_GroupIndex) {
            tile[id] = b[id] + c[id] + d[id] + e[id] + f[id] + g[id] + h[id] + i[id];
            GroupMemoryBarrierWithGroupSync();
            a[id] = tile[1023 - id];
        }
    });
    assert_eq!(features_that_suffice::<large::Pipeline>(), Features::empty());
    let wanted = Limits {
        max_bind_groups: 6,
        max_storage_buffers_per_shader_stage: 9,
        max_storage_buffers_in_vertex_stage: 9,
        max_storage_buffers_in_fragment_stage: 9,
        max_compute_workgroup_storage_size: 24_000,
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 512,
        ..Limits::default()
    };
    assert_eq!(DeviceNeeds::default().pipeline::<large::Pipeline>(&[]).limits, wanted);
}

#[test]
fn an_adapter_that_falls_short_is_told_why() {
    let mut needs = DeviceNeeds::default();
    needs.limits.max_bind_groups = 1000;
    let complaint = needs.check(&WebGpu::adapter().unwrap()).unwrap_err().to_string();
    assert!(complaint.starts_with("the adapter lacks a `max_bind_groups` of 1000"), "{complaint}");
}

#[test]
fn every_feature_that_the_compiler_names_is_wgpus() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../hlsl-core/src/passes/target/needs");
    let mut count = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for rest in text.split("feature(\"").skip(1).chain(text.split("optional(\"").skip(1)) {
            let name = rest.split('"').next().unwrap();
            assert!(Features::from_name(name).is_some(), "{name}");
            count += 1;
        }
    }
    assert!(count > 20, "{count}");
}

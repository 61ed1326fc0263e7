//! `REQUIRES` names all that a shader needs, and a device with only that takes its pipeline.

use ash::vk;
use headless::Gpu;
use hlsl_core::{Compiler, Pipeline, Source};
use hlsl_host_tests::{ExactDevices, Verdict};
use shaders::ash_0_38::DeviceNeeds;
use shaders::{Stage, Stages, hlsl};

/// Flags, a shader, and the names that its requirements must have.
struct Case(&'static str, &'static str, &'static str);

const COMPUTE: &str = "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex)";

/// `MAIN` stands for the head of a compute shader.
const CASES: &[Case] = &[
    Case(
        "-T cs_6_6",
        "RWStructuredBuffer<uint64_t> o; MAIN { o[i] = WaveActiveSum(o[i]); }",
        "shaderSubgroupExtendedTypes VK_KHR_shader_subgroup_extended_types",
    ),
    Case(
        "-T cs_6_6 -enable-16bit-types",
        "RWStructuredBuffer<half> o; MAIN { o[i] = WaveActiveAllEqual(o[i]); }",
        "shaderSubgroupExtendedTypes shaderFloat16",
    ),
    Case(
        "-T cs_6_6",
        "RWStructuredBuffer<uint64_t> o; groupshared uint64_t s; MAIN { InterlockedMin(s, o[i]); o[i] = s; }",
        "shaderSharedInt64Atomics VK_KHR_get_physical_device_properties2",
    ),
    Case("-T cs_6_6", "RWStructuredBuffer<uint64_t> o; MAIN { InterlockedMin(o[0], i); }", "shaderBufferInt64Atomics"),
    Case("-T cs_6_6", "RWTexture2D<uint64_t> o; MAIN { InterlockedMin(o[(uint2)0], i); }", "shaderImageInt64Atomics"),
    Case(
        "-T cs_6_6",
        r#"[[vk::ext_capability(6033), vk::ext_extension("SPV_EXT_shader_atomic_float_add"), vk::ext_instruction(6035)]]
        float add([[vk::ext_reference]] float to, uint scope, uint semantics, float value);
        [[vk::ext_capability(5612), vk::ext_extension("SPV_EXT_shader_atomic_float_min_max"), vk::ext_instruction(5615)]]
        float raise([[vk::ext_reference]] float to, uint scope, uint semantics, float value);
        RWStructuredBuffer<float> o; groupshared float s; MAIN { raise(o[0], 1, 0, add(s, 2, 0, 1)); }"#,
        "shaderSharedFloat32AtomicAdd shaderBufferFloat32AtomicMinMax VK_EXT_shader_atomic_float",
    ),
    Case(
        "-T cs_6_6",
        "RWStructuredBuffer<float> o; MAIN { InterlockedExchange(o[0], 1.0, o[1]); }",
        "shaderBufferFloat32Atomics",
    ),
    Case(
        "-T cs_6_6",
        "RWStructuredBuffer<uint64_t> o; MAIN { o[0] = vk::ReadClock(vk::DeviceScope); }",
        "shaderDeviceClock",
    ),
    Case(
        "-T cs_6_6",
        "RWStructuredBuffer<uint64_t> o; MAIN { o[0] = vk::ReadClock(vk::SubgroupScope); }",
        "shaderSubgroupClock",
    ),
    Case(
        "-T cs_6_6 -fspv-target-env=vulkan1.3",
        "[[vk::constant_id(0)]] const uint n = 4; [numthreads(n, 1, 1)] void main() {}",
        "maintenance4",
    ),
    Case("-T cs_6_6 -fspv-enable-maximal-reconvergence", "MAIN {}", "shaderMaximalReconvergence"),
    Case(
        "-T cs_6_6 -fspv-target-env=vulkan1.1",
        "template <uint N> using Literal = vk::Literal<vk::integral_constant<uint, N> >;
        using byte = vk::SpirvType<21, 1, 1, Literal<8>, Literal<0> >;
        struct Push { vk::SpirvType<23, 2, 2, byte, Literal<2> > pair; byte one; }; [[vk::push_constant]] Push push;
        RWStructuredBuffer<byte> o; MAIN { o[i] = push.one; }",
        "storageBuffer8BitAccess storagePushConstant8 VK_KHR_8bit_storage",
    ),
    Case(
        "-T cs_6_6",
        "template <uint N> using Literal = vk::Literal<vk::integral_constant<uint, N> >;
        RWStructuredBuffer<vk::SpirvType<21, 1, 1, Literal<8>, Literal<0> > > o; MAIN { o[i] = o[8]; }",
        "uniformAndStorageBuffer8BitAccess",
    ),
    Case("-T cs_6_6 -Gis", "MAIN {}", "shaderSignedZeroInfNanPreserveFloat32 VK_KHR_shader_float_controls"),
    Case(
        "-T cs_6_6 -enable-16bit-types",
        "RWStructuredBuffer<half> o; MAIN { o[0] = o[1]; }",
        "uniformAndStorageBuffer16BitAccess VK_KHR_storage_buffer_storage_class",
    ),
    Case(
        "-T cs_6_6",
        "struct S { float a; float3 b; }; uint64_t at; RWStructuredBuffer<S> o; MAIN { o[0].b = vk::RawBufferLoad<S>(at).b; }",
        "VK_KHR_relaxed_block_layout VK_KHR_device_group_creation",
    ),
    Case(
        "-T cs_6_6",
        "[[vk::image_format(\"unknown\")]] RWTexture2D<float4> o; MAIN { o[(uint2)i] = 1; }",
        "shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat",
    ),
    Case(
        "-T cs_6_6",
        "MAIN { Texture2D t = ResourceDescriptorHeap[0]; RWByteAddressBuffer b = ResourceDescriptorHeap[1]; b.Store(0, t.Load(0).x); }",
        "mutableDescriptorType descriptorBindingPartiallyBound VK_KHR_maintenance3",
    ),
    Case(
        "-T cs_6_6",
        "RaytracingAccelerationStructure s; RWStructuredBuffer<uint> o; MAIN { RayQuery<0> q; q.TraceRayInline(s, 0, 1, (RayDesc)0); o[0] = q.Proceed(); }",
        "rayQuery accelerationStructure VK_KHR_deferred_host_operations VK_KHR_spirv_1_4",
    ),
    Case(
        "-T lib_6_6",
        "struct P { float x; }; [shader(\"miss\")] void m(inout P p) { p.x = 1; }",
        "rayTracingPipeline accelerationStructure",
    ),
    Case(
        "-T as_6_6",
        "struct P { uint x; }; groupshared P p; MAIN { DispatchMesh(1, 1, 1, p); }",
        "taskShader meshShader",
    ),
    Case(
        "-T vs_6_6",
        "float4 main(out uint layer : SV_RenderTargetArrayIndex) : SV_Position { layer = 1; return 0; }",
        "VK_EXT_shader_viewport_index_layer",
    ),
    Case(
        "-T vs_6_6 -fspv-target-env=vulkan1.2",
        "float4 main(uint i : SV_StartVertexLocation, out uint layer : SV_RenderTargetArrayIndex) : SV_Position { layer = i; return 0; }",
        "shaderOutputLayer shaderDrawParameters",
    ),
    Case(
        "-T gs_6_6",
        "struct V { float4 p : P; }; [maxvertexcount(2)] void main(triangle V v[3], inout PointStream<V> a, inout PointStream<V> b) { a.Append(v[0]); b.Append(v[1]); }",
        "geometryStreams VK_EXT_transform_feedback",
    ),
    Case(
        "-T ps_6_6",
        "void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0, [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = b = 1; }",
        "dualSrcBlend",
    ),
    Case("-T ps_6_6", "RWStructuredBuffer<uint> o; void main() { o[0] = 1; }", "fragmentStoresAndAtomics"),
];

/// lavapipe cannot run these, which `DeviceNeeds::check` must notice.
const BEYOND_LAVAPIPE: &[Case] = &[
    Case(
        "-T vs_6_6",
        "float4 main(float4 p : P) : SV_Position { return QuadReadAcrossX(p); }",
        "quadOperationsInAllStages",
    ),
    Case(
        "-T vs_6_6",
        "float4 main(out uint rate : SV_ShadingRate) : SV_Position { rate = 1; return 0; }",
        "primitiveFragmentShadingRate VK_KHR_create_renderpass2 VK_KHR_multiview VK_KHR_maintenance2",
    ),
    Case(
        "-T ps_6_6",
        "float4 main(float3 b : SV_Barycentrics) : SV_Target { return b.x; }",
        "fragmentShaderBarycentric",
    ),
];

impl Case {
    fn compile(&self) -> Pipeline {
        let source = Source::text("test.hlsl", self.1.replace("MAIN", COMPUTE));
        let compiled = Compiler::new(&hlsl_tests::options(self.0)).reflect(&source).into_result().unwrap();
        let it = &compiled.shaders[0].requires;
        let names = [&it.features[..], &it.extensions, &it.instance_extensions, &it.properties].concat();
        assert!(self.2.split(' ').all(|name| names.contains(&name)), "{}\nneeds {names:?}", self.1);
        compiled
    }
}

#[test]
fn a_device_with_only_the_requirements_takes_the_pipeline() {
    let mut devices = ExactDevices::new().unwrap();
    for case in CASES {
        assert_eq!(devices.judge(&case.compile()).unwrap(), Verdict::Messages(Vec::new()), "{}", case.1);
    }
    for case in BEYOND_LAVAPIPE {
        assert!(matches!(devices.judge(&case.compile()).unwrap(), Verdict::Unsupported(_)), "{}", case.1);
    }
}

/// This shows that the test above can fail, in the module and in the pipeline.
#[test]
fn the_layer_notices_a_feature_that_is_left_out() {
    let mut devices = ExactDevices::new().unwrap();
    for feature in ["shaderSubgroupExtendedTypes", "fragmentStoresAndAtomics", "taskShader"] {
        let mut compiled = CASES.iter().find(|case| case.2.starts_with(feature)).unwrap().compile();
        compiled.shaders[0].requires.features.retain(|&name| name != feature);
        let verdict = devices.judge(&compiled).unwrap();
        assert!(format!("{verdict:?}").contains(feature), "{feature}: {verdict:?}");
    }
}

hlsl!(mod waves, {
    Texture2D all[];
    [shader("vertex")] float4 VS(float4 p : P) : SV_Position { return p; }
    [shader("pixel")] float4 PS(uint i : SV_PrimitiveID) : SV_Target { return WaveActiveSum(all[i].Load(0)); }
});

hlsl!(mod weights, { float4 main(float3 b : SV_Barycentrics) : SV_Target { return b.x; } }, stage = fragment);

#[test]
fn a_module_has_the_union_of_its_entry_points_needs() {
    assert_eq!((waves::VS::REQUIRES.vulkan, waves::REQUIRES.vulkan), ([1, 0], [1, 1]));
    let operations = vk::SubgroupFeatureFlags::BASIC | vk::SubgroupFeatureFlags::ARITHMETIC;
    assert_eq!(waves::REQUIRES.subgroup_operations, operations.as_raw());
    assert_eq!(waves::REQUIRES.subgroup_stages, Stages::of(&[Stage::Fragment]));
}

#[test]
fn needs_fill_ashs_structs_and_join_a_chain_that_is_there() {
    let needs = DeviceNeeds::of(&[waves::REQUIRES]).feature("drawIndirectCount").feature("shaderObject");
    let wanted: vk::PhysicalDeviceVulkan12Features = needs.features();
    assert_eq!([wanted.runtime_descriptor_array, wanted.draw_indirect_count, wanted.shader_int8], [1, 1, 0]);
    assert_eq!(needs.features::<vk::PhysicalDeviceFeatures2>().features.geometry_shader, vk::TRUE);
    assert!(needs.extensions().contains(&ash::ext::shader_object::NAME));

    let mut own = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
    let base = vk::PhysicalDeviceFeatures::default().wide_lines(true);
    // SAFETY: the adapter is the instance's. The layer would object to a chain with a feature in two structs.
    let opened = Gpu::with(|instance, physical, info| unsafe {
        needs.check(instance, physical)?;
        let lacks = DeviceNeeds::of(&[weights::REQUIRES]).check(instance, physical).unwrap_err();
        assert_eq!(lacks.to_string(), "the device lacks VK_KHR_fragment_shader_barycentric, fragmentShaderBarycentric");
        Ok(needs.create_device(instance, physical, info.push_next(&mut own).enabled_features(&base))?)
    });
    opened.unwrap();
    assert_eq!([own.timeline_semaphore, own.runtime_descriptor_array], [vk::TRUE; 2]);
}

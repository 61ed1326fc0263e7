//! How a module is spelled for each version of Vulkan, and how values convert to and from buffers.

use hlsl_tests::*;

const STORE: &str = "RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] = 1; }";
const WAVE: &str = "RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] = WaveActiveSum(o[1]); }";

fn minor_version(flags: &str, source: &str) -> u32 {
    compile(flags, source).words[1] >> 8 & 0xff
}

#[test]
fn with_no_target_the_oldest_version_is_chosen() {
    assert_eq!(minor_version("-T cs_6_0", STORE), 0);
    assert_eq!(minor_version("-T cs_6_0", WAVE), 3);
    assert_eq!(minor_version("-T lib_6_3", "[shader(\"raygeneration\")] void main() {}"), 4);
    expect_error("-T cs_6_0 -fspv-target-env=vulkan1.0", WAVE, "needs Vulkan 1.1");
}

#[test]
fn buffers_and_discard_follow_the_version() {
    compile("-T cs_6_0 -fspv-target-env=vulkan1.0", STORE).assert_has("BufferBlock");
    compile("-T cs_6_0 -fspv-target-env=vulkan1.2", STORE).assert_has("StorageBuffer").assert_lacks("BufferBlock");
    let source = "float main(float x : X) : SV_Target { for (; x < 9; x++) { if (x == 3) discard; } return x; }";
    compile("-T ps_6_0 -fspv-target-env=vulkan1.2", source).assert_has("OpKill");
    compile("-T ps_6_0 -fspv-target-env=vulkan1.3", source).assert_has("OpDemoteToHelperInvocation");
}

#[test]
fn only_allowed_extensions_are_used() {
    let source = "uint main() : SV_StencilRef { return 1; }";
    expect_error("-T ps_6_0 -fspv-extension=KHR", source, "SPV_EXT_shader_stencil_export");
    compile("-T ps_6_0 -fspv-extension=SPV_EXT_shader_stencil_export", source).assert_has("StencilExportEXT");
}

#[test]
fn the_vulkan_memory_model_replaces_coherent() {
    let source = "globallycoherent RWStructuredBuffer<uint> o; groupshared uint g;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            if (i == 0) g = 7;
            AllMemoryBarrierWithGroupSync();
            o[i] = g;
            InterlockedAdd(o[2], g);
        }";
    let flags = "-fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model";
    compile(&format!("-T cs_6_0 {flags}"), source).assert_lacks("Coherent");
    Run::compute(flags, source).expect(0, &[7u32, 7, 14]);
}

#[test]
fn bools_and_integer_matrices_convert() {
    let source = "struct Item { bool2 flags; column_major int2x2 columns; row_major int2x2 rows; };
        RWStructuredBuffer<Item> items;
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            Item item = items[0];
            item.flags = !item.flags;
            item.rows = item.columns;
            items[1] = item;
            items[0].columns[zero] = items[0].rows[1];
            items[0].columns[1][zero] = 9;
        }";
    let given = [5, 0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let expected = [5, 0, 7, 9, 8, 4, 5, 6, 7, 8, 0, 1, 1, 2, 3, 4, 1, 3, 2, 4];
    Run::compute("", source).buffer(0, &given).expect(0, &expected);
}

#[test]
fn a_large_array_is_copied_in_a_loop() {
    let source = "struct Table { uint values[1000]; }; RWStructuredBuffer<Table> tables;
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            Table table = tables[0];
            table.values[zero] = 7;
            tables[1] = table;
        }";
    assert!(compile("-T cs_6_0", source).words.len() < 1000);
    let given: Vec<u32> = (0..2000).collect();
    let expected: Vec<u32> = (0..1000).chain([7]).chain(1..1000).collect();
    Run::compute("", source).buffer(0, &given).expect(0, &expected);
}

#[test]
fn an_output_that_is_never_written_is_not_stored() {
    let source = "struct Out { float4 color : SV_Target; int mask : SV_Coverage; }; Out main() { Out o; o.color = 1; return o; }";
    assert_eq!(compile("-T ps_6_0", source).count("OpStore"), 1);
}

#[test]
fn a_texel_has_a_lane_for_each_channel() {
    let source = "[[vk::image_format(\"rgba8\")]] RWTexture2D<float> t; [numthreads(1, 1, 1)] void main(uint2 p : SV_GroupID) { t[p] = p.x; }";
    compile("-T cs_6_0", source).assert_has("OpCompositeConstruct %v4float");
}

#[test]
fn raw_spirv_needs_its_capability() {
    let source = "[numthreads(1, 1, 1)] void main() { vk::ext_execution_mode(35, 32); }";
    expect_error("-T cs_6_0", source, "needs the capability `SubgroupDispatch`");
}

#[test]
fn what_feeds_only_unused_lanes_is_dropped() {
    let source = "float main(float4 v : V) : SV_Target { v.rgb = sin(v.rgb); if (v.a > 0) v *= tan(v.a); return v.a; }";
    compile("-T ps_6_0", source).assert_has("Tan").assert_lacks("Sin");
}

#[test]
fn a_float_remainder_folds_only_where_it_is_exact() {
    let source =
        |x| format!("float wrap(float x) {{ return fmod(x, 3.14); }} float main() : SV_Target {{ return wrap({x}); }}");
    compile("-T ps_6_0", &source("4.0")).assert_lacks("OpFRem");
    compile("-T ps_6_0", &source("78.233")).assert_has("OpFRem");
}

#[test]
fn a_ray_flag_for_micromaps_brings_its_capability() {
    let source = |flags| {
        format!(
            "RaytracingAccelerationStructure scene; struct Hit {{ float t; }};
            [shader(\"compute\")] [numthreads(1, 1, 1)] void Query() {{ RayQuery<0> q; q.TraceRayInline(scene, {flags}, 1, (RayDesc)0); }}
            [shader(\"raygeneration\")] void Trace() {{ Hit hit = {{ 0 }}; TraceRay(scene, {flags}, 1, 0, 0, 0, (RayDesc)0, hit); }}"
        )
    };
    for flags in ["-T cs_6_8 -E Query", "-T lib_6_8"] {
        compile(flags, &source("RAY_FLAG_FORCE_OMM_2_STATE")).assert_has("\"SPV_EXT_opacity_micromap\"");
        compile(flags, &source("RAY_FLAG_FORCE_OPAQUE")).assert_lacks("\"SPV_EXT_opacity_micromap\"");
    }
}

#[test]
fn an_atomic_on_a_texel_needs_a_wide_format() {
    let main = "[numthreads(1, 1, 1)] void main() { uint old; InterlockedExchange(t[uint2(0, 0)], 1, old); }";
    for texture in ["RWTexture2D<half> t;", "[[vk::image_format(\"r8ui\")]] RWTexture2D<uint> t;"] {
        expect_error("-T cs_6_6", &format!("{texture} {main}"), "32- or 64-bit channel");
    }
}

#[test]
fn wgpu_reads_zero_past_the_end_of_an_array() {
    let source = "struct S { float v[2]; }; [[vk::push_constant]] S s; float at(int i) { return s.v[i]; }
        float main() : SV_Target { return at(2); }";
    compile("-T ps_6_0 -fspv-target-env=wgpu", source).assert_has("%float_0").assert_lacks("OpLoad");
}

#[test]
fn a_constant_struct_is_stored_in_one_step() {
    let source = "
        struct Inner { uint2 pair[2]; }; struct Outer { Inner inner; uint2 last; };
        RWStructuredBuffer<Outer> results : register(u0);
        [numthreads(1, 1, 1)] void main() { Outer counted = { 1, 2, 3, 4, 5, 6 }; results[0] = counted; results[1] = (Outer)0; }";
    compile("-T cs_6_0", source).assert_lacks("OpCompositeExtract");
    Run::compute("-T cs_6_0", source).buffer(0, &[9_u32; 12]).expect(0, &[1_u32, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0]);
}

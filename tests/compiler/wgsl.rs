//! The WGSL back end: what it computes through naga, how it reads, and what it refuses.

use hlsl_tests::*;

const SAME_NUMBERS: &str = "-fvk-t-shift 0 all -fvk-u-shift 0 all -fvk-s-shift 0 all";

fn source(threads: &str, declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> results : register(u0); StructuredBuffer<uint> counting : register(t1);
        {declarations}
        [numthreads({threads})] void main(uint id : SV_GroupIndex) {{ {body} }}"
    )
}

/// Asserts that the WGSL, as it is written for a browser, leaves `expected` in `results`. `counting[i]` is `i`.
#[track_caller]
fn computes(flags: &str, threads: &str, declarations: &str, body: &str, expected: &[u32]) {
    let flags = format!("-T cs_6_6 -fspv-target-env=web {SAME_NUMBERS} {flags}");
    let run = Run::compute(&flags, &source(threads, declarations, body));
    run.buffer(1, &(0..64).collect::<Vec<u32>>()).expect(0, expected);
}

#[track_caller]
fn text(flags: &str, source: &str) -> String {
    try_compile(flags, source).into_result().unwrap().wgsl.unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn the_text_keeps_names_loops_and_branches() {
    let source = "
        cbuffer Camera { float4x4 view; uint steps; };
        float4 main(float4 position : POSITION, uint kind : KIND) : SV_Position {
            float total = 0;
            for (uint i = 0; i < steps; i++) total += sin(position.x * i);
            float scale;
            if (kind == 0) scale = exp(total); else if (kind == 1) scale = log(pow(sin(cos(exp(total))), 2) + 3) / 7 + sqrt(total) - tan(total); else scale = 2;
            return mul(view, position) * scale;
        }";
    let parts =
        ["view: mat4x4f", "for (var i = 0u; i < Camera.steps; i++) {", "total += sin(", "Camera.view * POSITION"];
    assert_has(&text("-T vs_6_0 -wgsl", source), &parts);
}

#[test]
fn names_that_wgsl_reserves_are_changed() {
    let source = "
        struct vec3f { float loop, _, __two; };
        RWStructuredBuffer<vec3f> filter;
        [numthreads(1, 1, 1)] void target() { vec3f var = filter[0]; float select = var.loop * var._; filter[1].__two = select > 1 ? select : 2; }";
    let shader = try_compile("-T cs_6_0 -wgsl -E target", source).into_result().unwrap();
    assert_has(&shader.wgsl.unwrap(), &[&format!("fn {}(", shader.entry_points[0].name)]);
    assert_eq!(shader.entry_points[0].name, "target_1");
}

#[test]
fn integers_keep_their_meaning() {
    let body = "
        uint zero = counting[0]; int seven = counting[7];
        results[0] = 9 / zero; results[1] = 9 % zero; results[2] = -seven / 2; results[3] = -seven % 2;
        results[4] = seven << counting[33]; results[5] = -seven >> 1; results[6] = -counting[1];
        results[7] = seven + (-2147483647 - 1); results[8] = counting[5] / 0;";
    let minus = |value: u32| value.wrapping_neg();
    computes(
        "",
        "1, 1, 1",
        "",
        body,
        &[u32::MAX, u32::MAX, minus(3), minus(1), 14, minus(4), u32::MAX, 0x8000_0007, u32::MAX],
    );
}

#[test]
fn constants_that_wgsl_would_refuse_are_kept() {
    let body = "
        float x = counting[2], limits[3] = { 1.0 / 0.0, 3.402823466e+38, -1.0 / 0.0 };
        for (uint i = 0; i < counting[3]; i++) results[i] = asuint(limits[i]);
        results[3] = isnan(x * sqrt(-1.0)); results[4] = smoothstep(3, 1, x) * 2;
        results[5] = isinf(x * exp(1000.0));";
    computes("", "1, 1, 1", "", body, &[0x7f80_0000, 0x7f7f_ffff, 0xff80_0000, 1, 1, 1]);
}

#[test]
fn loop_variables_change_all_at_once() {
    let body = "
        uint a = 1, b = 2, c = 3;
        for (uint i = 0; i < counting[4]; i++) { uint first = a; a = b; b = c + i; c = first; }
        results[0] = a; results[1] = b; results[2] = c;";
    computes("", "1, 1, 1", "", body, &[4, 6, 2]);
}

#[test]
fn a_load_stays_before_a_later_store() {
    let body =
        "results[0] = 5; uint sum = results[counting[0]] + 1; results[counting[0]] = 9; results[1] = sum + results[0];";
    computes("", "1, 1, 1", "", body, &[9, 15]);
}

#[test]
fn plain_integers_become_atomic_where_they_lie() {
    let declarations = "struct Bin { uint tag; uint3 lanes[2]; uint2 pair; }; groupshared Bin bin;";
    let body = "
        if (id == 0) { Bin fresh = { 7, 1, 2, 3, 4, 5, 6, 0, 0 }; bin = fresh; }
        GroupMemoryBarrierWithGroupSync();
        InterlockedAdd(bin.lanes[id % 2].z, 10);
        uint earlier; InterlockedCompareExchange(bin.pair.y, 0, 8, earlier);
        InterlockedAdd(results[4], earlier);
        GroupMemoryBarrierWithGroupSync();
        Bin copy = bin;
        if (id == 0) { results[0] = copy.tag; results[1] = copy.lanes[0].z; results[2] = dot(copy.lanes[1], 1); results[3] = copy.pair.y; }";
    computes("", "4, 1, 1", declarations, body, &[7, 23, 35, 8, 24]);
}

#[test]
fn atomic_components_keep_their_bytes() {
    let source = "
        struct Cell { uint tag; uint3 lanes; uint after; uint3 more[2]; };
        RWStructuredBuffer<Cell> cells : register(u0);
        [numthreads(1, 1, 1)] void main() { InterlockedAdd(cells[0].lanes.y, 1); InterlockedAdd(cells[0].more[1].x, 2); cells[0].after = 3; }";
    let expected = [0_u32, 0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 0, 2, 0, 0, 0];
    Run::compute(&format!("-wgsl {SAME_NUMBERS}"), source).expect(0, &expected);
}

#[test]
fn matrices_and_packed_vectors_are_read_where_they_lie() {
    let declarations = "
        struct Data { uint first; uint3 packed; float2x3 columns; row_major float2x2 rows; };
        StructuredBuffer<Data> data : register(t2);";
    let body = "Data it = data[0]; results[0] = it.packed.z; results[1] = asuint(it.columns[1][2]); results[2] = asuint(data[0].rows[counting[1]].x);";
    let flags = format!("-T cs_6_0 -fspv-target-env=web -fvk-use-dx-layout {SAME_NUMBERS}");
    let counting: Vec<u32> = (0..64).collect();
    Run::compute(&flags, &source("1, 1, 1", declarations, body))
        .buffer(1, &counting)
        .buffer(2, &counting)
        .expect(0, &[3_u32, 9, 12]);
}

#[test]
fn short_integers_wrap_without_the_extension() {
    let body = "
        uint16_t small = counting[3]; int16_t negative = -int16_t(counting[5]);
        results[0] = small - uint16_t(4); results[1] = negative >> 1; results[2] = uint16_t(negative); results[3] = int16_t(small * uint16_t(20000));
        results[4] = asuint16(half(counting[2])); results[5] = asfloat16(uint16_t(small + uint16_t(0x41fd)));";
    computes("-enable-16bit-types", "1, 1, 1", "", body, &[0xffff, -3_i32 as u32, 0xfffb, -5536_i32 as u32, 0x4000, 3]);
}

#[test]
fn waves_have_what_wgsl_lacks_spelled_out() {
    let body = "results[id] = WaveIsFirstLane() + 10 * WavePrefixCountBits(id != 1) + 100 * WaveActiveCountBits(id > 0)
        + 1000 * WaveActiveAllEqual(id / 4) + 10000 * WaveGetLaneIndex();";
    computes("", "2, 2, 1", "", body, &[1301, 11310, 21310, 31320]);
    computes("-enable-16bit-types", "2, 1, 1", "", "results[id] = WaveActiveBitXor(int16_t(id - 1));", &[u32::MAX; 2]);
    let wave = source("4, 1, 1", "", "results[0] = WaveActiveSum(id);");
    assert_has(
        &text("-T cs_6_0 -fspv-target-env=web", &wave),
        &["enable subgroups;", "diagnostic(off, subgroup_uniformity);"],
    );
    assert!(!text("-T cs_6_0 -wgsl", &wave).contains("enable"));
}

#[test]
fn a_barrier_behind_a_load_is_made_uniform() {
    let body = "
        if (id == 0) { rounds = counting[2]; results[4] = 1; }
        AllMemoryBarrierWithGroupSync();
        for (uint i = 0; i < rounds + results[4]; i++) { GroupMemoryBarrierWithGroupSync(); results[id] += id; }";
    computes("-WX", "4, 1, 1", "groupshared uint rounds;", body, &[0, 3, 6, 9, 1]);
}

#[test]
fn a_barrier_after_an_early_return_is_hoisted() {
    let body = "
        if (id >= counting[3]) return;
        uint steps = 0;
        for (uint left = id; left != 0 && left < 3; left--) steps++;
        tile[id] = steps + 1;
        GroupMemoryBarrierWithGroupSync();
        uint earlier; InterlockedAdd(results[id], tile[(id + 1) % 3], earlier);
        if (id != 1) { GroupMemoryBarrierWithGroupSync(); results[id] += 10 + earlier; }";
    computes("-WX", "4, 1, 1", "groupshared uint tile[4];", body, &[12, 3, 11, 0]);
}

#[test]
fn a_barrier_that_cannot_be_uniform_is_reported() {
    let source = source("4, 1, 1", "", "for (uint i = 0; i < id; i++) GroupMemoryBarrierWithGroupSync();");
    let error = expect_error("-T cs_6_0 -fspv-target-env=web", &source, "the whole workgroup reaches this barrier");
    assert_eq!(error.marked, "GroupMemoryBarrierWithGroupSync()");
    expect_warning("-T cs_6_0 -wgsl", &source, "browsers refuse it");
}

#[test]
fn what_wgsl_lacks_is_bound_as_what_it_has() {
    use hlsl_core::reflect::DescriptorKind::*;
    let source = "
        Buffer<float2> texels : register(t0); vk::SampledTexture2D<float4> combined : register(t1);
        [[vk::input_attachment_index(0)]] SubpassInput earlier : register(t2);
        float4 main(float2 uv : UV) : SV_Target { return combined.Sample(uv + texels[1]) + earlier.SubpassLoad(); }";
    let flags = "-T ps_6_0 -fspv-target-env=web";
    assert_has(
        &text(flags, source),
        &[
            "texels: array<vec2f>",
            "textureSample(combined, combined_sampler,",
            "diagnostic(off, derivative_uniformity);",
        ],
    );
    let kinds: Vec<_> =
        reflect(flags, source).descriptors.iter().map(|it| (it.binding, it.resources[0].kind)).collect();
    assert_eq!(kinds, [(128, StorageBuffer), (129, SampledImage), (130, SampledImage), (161, Sampler)]);
}

#[test]
fn native_extensions_are_used_for_wgpu_and_refused_for_browsers() {
    let cases = [
        (
            "Texture2D<uint> all[8];",
            "results[0] = all[id][uint2(0, 0)];",
            "arrays of textures",
            "TEXTURE_BINDING_ARRAY",
        ),
        (
            "RWTexture2D<uint> image;",
            "InterlockedMax(image[id.xx], 1);",
            "atomic operations on a texture",
            "TEXTURE_ATOMIC",
        ),
        ("", "results[0] = (uint64_t(id) << 40) % 7;", "64-bit integers", "SHADER_INT64"),
        (
            "RaytracingAccelerationStructure scene;",
            "RayQuery<0> query; query.TraceRayInline(scene, 0, 255, (RayDesc)1); while (query.Proceed()) query.CommitNonOpaqueTriangleHit(); results[0] = query.CommittedStatus() + query.CommittedObjectRayOrigin().x;",
            "ray queries",
            "EXPERIMENTAL_RAY_QUERY",
        ),
    ];
    for (declarations, body, what, feature) in cases {
        let source = source("1, 1, 1", declarations, body);
        let shader = try_compile("-T cs_6_6 -wgsl", &source).into_result().unwrap();
        assert!(shader.requires.wgpu_features.contains(&feature), "{:?}", shader.requires);
        expect_error("-T cs_6_6 -fspv-target-env=web", &source, &format!("browsers have no {what}"));
    }
}

#[test]
fn an_illegal_use_of_a_resource_is_reported_as_for_spirv() {
    let body = "RWStructuredBuffer<uint> a, b = ResourceDescriptorHeap[1]; a.IncrementCounter(); b.IncrementCounter();";
    expect_error("-T cs_6_6 -wgsl", &source("1, 1, 1", "", body), "used before it is assigned");
}

#[test]
fn a_vertex_has_at_most_eight_clip_distances() {
    let source =
        |count| format!("float4 main(out float c[{count}] : SV_ClipDistance) : SV_Position {{ c[0] = 1; return 0; }}");
    assert_has(&text("-T vs_6_0 -wgsl", &source(8)), &["array<f32, 8>"]);
    expect_error("-T vs_6_0 -wgsl", &source(9), "wgpu has no more than 8 clip distances");
}

#[test]
fn a_constant_that_only_sizes_the_workgroup_is_checked() {
    let source = |id| format!("[[vk::constant_id({id})]] const uint n = 4; [numthreads(n, 1, 1)] void main() {{}}");
    assert_has(&text("-T cs_6_0 -wgsl", &source(65_535)), &["@id(65535) override n"]);
    expect_error("-T cs_6_0 -wgsl", &source(65_536), "wgpu has no constant ids above 65,535");
}

#[test]
fn two_constants_cannot_share_an_id() {
    let source = "[[vk::constant_id(1)]] const uint a = 1; [[vk::constant_id(1)]] const uint b = 2;
        float main() : SV_Target { return a + b; }";
    expect_error("-T ps_6_0 -wgsl", source, "wgpu has no way to give two constants one id");
    compile("-T ps_6_0 -wgsl", &source.replace("a + b", "b"));
}

#[test]
fn a_ray_query_needs_its_extension_even_with_no_scene() {
    let source = "float main() : SV_Target { RayQuery<0> query; return query.Proceed(); }";
    expect_error("-T ps_6_5 -fspv-target-env=web", source, "browsers have no ray queries");
    let requires = try_compile("-T ps_6_5 -wgsl", source).value.unwrap().requires;
    assert!(requires.wgpu_features.contains(&"EXPERIMENTAL_RAY_QUERY"));
}

#[test]
fn mesh_shaders_are_written() {
    let source = "
        struct Payload { float shift; }; groupshared Payload sent;
        struct Vertex { float4 position : SV_Position; }; struct Face { float3 colour : COLOUR; };
        [shader(\"amplification\")] [numthreads(1, 1, 1)] void task() { sent.shift = 1; DispatchMesh(1, 1, 1, sent); }
        [shader(\"mesh\")] [outputtopology(\"triangle\")] [numthreads(3, 1, 1)]
        void shape(uint id : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
            SetMeshOutputCounts(3, 1); corners[id].position = given.shift; triangles[0] = uint3(0, 1, 2); faces[0].colour = 1;
        }";
    assert_has(
        &text("-T lib_6_6 -wgsl", source),
        &["@task @payload(", "@mesh(mesh) @payload(", "@per_primitive", "mesh.vertex_count = 3u"],
    );
}

#[test]
fn the_source_can_tell_its_target() {
    let source = "
        #if defined(__TARGET_WEB__)
        #error web
        #elif defined(__TARGET_WGSL__)
        #error wgsl
        #elif defined(__TARGET_WGPU__)
        #error wgpu
        #endif";
    for target in ["web", "wgsl", "wgpu"] {
        expect_error(&format!("-T ps_6_0 -fspv-target-env={target}"), source, &format!("#error {target}"));
    }
}

#[test]
fn what_wgpu_would_refuse_later_is_refused_or_mended() {
    let pixel = |declarations: &str, value: &str| {
        format!("{declarations} float4 main(float2 uv : UV) : SV_Target {{ return {value}; }}")
    };
    for flags in ["-T ps_6_0 -fspv-target-env=wgpu", "-T ps_6_0 -wgsl"] {
        expect_error(flags, &pixel("Texture2DMSArray<float4> layers;", "layers.Load(0, 0)"), "multisampled array");
        let mixed =
            pixel("Texture2D all[2]; SamplerState s; cbuffer Tint { float4 tint; };", "all[1].Sample(s, uv) * tint");
        expect_error(flags, &mixed, "constant buffer in a set that holds an array");
        compile(flags, "[[vk::location(0), vk::index(0)]] float4 main() : SV_Target0 { return 1; }")
            .assert_lacks("Index");
        let points =
            r#"float4 main([[vk::builtin("PointSize")]] out float size : PSIZE) : SV_Position { size = 4; return 0; }"#;
        expect_warning(&flags.replace("ps_", "vs_"), points, "every point as one pixel");
    }
}

#[test]
fn control_flow_past_the_limit_is_an_error() {
    let nested: String = (0..70).map(|level| format!("if (results[{level}] != 0) {{ results[{level}] = 0; ")).collect();
    expect_error(
        "-T cs_6_0 -wgsl",
        &source("1, 1, 1", "", &(nested + &"}".repeat(70))),
        "nests deeper than WGSL allows",
    );
}

#[test]
fn a_one_row_matrix_in_a_constant_buffer_has_a_register_for_each_column() {
    let declarations = "cbuffer Rows : register(b2) { uint1x3 spread; };";
    let flags = format!("-T cs_6_6 -fspv-target-env=web -fvk-use-dx-layout {SAME_NUMBERS}");
    let run = Run::compute(
        &flags,
        &source("3, 1, 1", declarations, "uint3 row = spread[0]; results[id] = row[id] + spread[0][id];"),
    );
    run.uniform(2, &(0..12).collect::<Vec<u32>>()).expect(0, &[0_u32, 8, 16]);
}

#[test]
fn what_naga_would_refuse_of_an_entry_point_is_an_error() {
    expect_error("-T cs_6_0 -wgsl", "[numthreads(1, 20000, 1)] void main() {}", "workgroups wider than 16384");
    let wide = source("1, 1, 1", "Texture2D<uint64_t> wide;", "results[0] = wide[id.xx];");
    expect_error("-T cs_6_6 -wgsl", &wide, "64-bit textures but writable ones");
    expect_error("-T as_6_6 -wgsl", "[numthreads(1, 1, 1)] void main() {}", "without a payload");
    let blocks = source("1, 1, 1", "struct S { uint x; }; ConstantBuffer<S> all[2];", "results[0] = all[1].x;");
    expect_error("-T cs_6_6 -wgsl", &blocks, "arrays of constant buffers");
    for (second, body) in [("0), vk::index(1)]] out float4", "b = 1;"), ("0), vk::index(1)]] out uint", "a = b = 1;")] {
        let source = format!(
            "void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0,
                [[vk::location({second} b : SV_Target1) {{ {body} }}"
        );
        expect_error("-T ps_6_0 -wgsl", &source, "dual-source blending but of two outputs of one type");
    }
}

#[test]
fn a_table_may_be_longer_than_a_constructor() {
    let elements: Vec<_> = (0..4100).map(|index| (3 * index).to_string()).collect();
    let table = format!("static const uint table[] = {{ {} }};", elements.join(", "));
    computes("", "3, 1, 1", &table, "results[id] = table[int(id) * 2049 + 1];", &[3, 6150, 12297]);
    let copied = source("1, 1, 1", &table, "uint copy[4100] = table; copy[id] = 1; results[0] = copy[counting[id]];");
    expect_error("-T cs_6_0 -wgsl", &copied, "list of more than 2047 elements");
}

#[test]
fn small_structs_of_direct3ds_layout_fill_their_registers() {
    let declarations = "struct One { uint value; }; struct Two { One first, second; };
        cbuffer Nested : register(b2) { Two two; One list[2]; One last; };";
    let body = "results[0] = two.second.value; results[1] = list[id + 1].value; results[2] = last.value;";
    let flags = format!("-T cs_6_6 -fspv-target-env=web -fvk-use-dx-layout {SAME_NUMBERS}");
    let run = Run::compute(&flags, &source("1, 1, 1", declarations, body));
    run.uniform(2, &(0..20).collect::<Vec<u32>>()).expect(0, &[4_u32, 12, 16]);
}

#[test]
fn long_vectors_shift_by_constants() {
    let body = "int64_t2 wide = int64_t(counting[1]) << 40; results[0] = (wide >> 38).y; results[1] = (wide >> int64_t2(39, 37)).y;";
    let run = Run::compute(&format!("-T cs_6_6 -wgsl {SAME_NUMBERS}"), &source("1, 1, 1", "", body));
    run.buffer(1, &[0_u32, 1]).expect(0, &[4_u32, 8]);
}

#[test]
fn a_divisor_may_have_a_zero_in_a_lane_that_is_not_used() {
    let body = "int3 quotient = int(counting[12]) / int3(counting[3], counting[4], 0); results[0] = quotient[id];";
    computes("", "1, 1, 1", "", body, &[4]);
}

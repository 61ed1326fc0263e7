//! Entry points: how they are chosen, and their locations, built-ins and modes.

use hlsl_core::Stage;
use hlsl_tests::*;

#[track_caller]
fn assert_locations(module: &Module, expected: &[(&str, u32)]) {
    for (name, location) in expected {
        module.assert_has(&format!("OpDecorate %{name} Location {location}"));
    }
    assert_eq!(module.count("Location"), expected.len());
}

#[test]
fn locations_follow_declarations_and_sizes() {
    let source = "struct In { float2x3 m : M; double4 d : D; uint id : SV_VertexID; float a[3] : A; };
        float main(In i, inout bool b : B, out float4 p : SV_Position) : R { p = 0; return 0; }";
    let declared =
        [("in_var_M", 0), ("in_var_D", 2), ("in_var_A", 4), ("in_var_B", 7), ("out_var_R", 0), ("out_var_B", 1)];
    assert_locations(&compile("-T vs_6_0 -fspv-preserve-interface", source), &declared);
    let sorted =
        [("in_var_A", 0), ("in_var_B", 3), ("in_var_D", 4), ("in_var_M", 6), ("out_var_B", 0), ("out_var_R", 1)];
    assert_locations(&compile("-T vs_6_0 -fspv-preserve-interface -fvk-stage-io-order=alpha", source), &sorted);
}

#[test]
fn a_struct_hands_its_semantic_down() {
    let source = "struct Out { float4 a : IGNORED; float2 b[2]; float c; };
        Out main() : SV_Target1 { return (Out)0; }";
    let expected = [("out_var_SV_Target1", 1), ("out_var_SV_Target2", 2), ("out_var_SV_Target4", 4)];
    assert_locations(&compile("", source), &expected);
}

#[test]
fn dual_source_outputs_share_a_location() {
    let source = "void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0,
        [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = 1; b = 2; }";
    compile("", source).assert_has("%out_var_SV_Target1 Location 0").assert_has("%out_var_SV_Target1 Index 1");
}

#[test]
fn what_cannot_be_interpolated_is_flat() {
    let source = "struct In { float a : A; sample float b : B; };
        float main(bool x : X, double y : Y, noperspective centroid float z : Z, nointerpolation In i) : SV_Target {
            return x + (float)y + z + i.a + i.b;
        }";
    let module = compile("", source);
    for line in ["X Flat", "Y Flat", "Z NoPerspective", "Z Centroid", "A Flat", "B Sample"] {
        module.assert_has(&format!("%in_var_{line}"));
    }
    assert_eq!(module.count("Flat"), 3);
}

#[test]
fn distances_pack_by_semantic_index() {
    let source = "
        float4 VS(uint id : SV_VertexID, out float late : SV_ClipDistance2, out float2 early : SV_ClipDistance0)
            : SV_Position {
            late = 3; early = float2(1, 2);
            return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 2);
        }
        float4 PS(float3 all : SV_ClipDistance, float4 at : SV_Position) : SV_Target { return float4(all, at.w); }";
    let run = Run::draw(source, &["-T vs_6_0 -E VS", "-T ps_6_0 -E PS"]);
    assert_close(&run.run().pixels()[5], &[1.0, 2.0, 3.0, 0.5]);
    assert_close(&run.run_with("-fvk-use-dx-position-w").pixels()[5], &[1.0, 2.0, 3.0, 2.0]);
}

#[test]
fn a_built_in_converts_to_its_declared_type() {
    let source = "RWStructuredBuffer<int> o;
        [numthreads(2, 1, 1)] void main(int2 id : SV_DispatchThreadID, uint x : SV_DispatchThreadID) {
            o[x] = id.x - 2 + id.y;
        }";
    Run::compute("", source).groups([2, 1, 1]).expect(0, &[-2, -1, 0, 1]);
}

#[test]
fn base_vertex_and_instance_are_taken_off_on_request() {
    let source = "uint main(uint v : SV_VertexID, uint i : SV_InstanceID) : A { return v * i; }";
    compile("-T vs_6_0", source).assert_lacks("OpISub");
    let module = compile("-T vs_6_0 -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance", source);
    assert_eq!(module.assert_has("BuiltIn BaseVertex").assert_has("BuiltIn BaseInstance").count("OpISub"), 2);
}

#[test]
fn several_streams_are_numbered() {
    let source = "struct V { float4 p : SV_Position; };
        [maxvertexcount(2)] void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) {
            b.Append(v[0]);
        }";
    let module = compile("", source);
    module.assert_has("Stream 1").assert_has("OpEmitStreamVertex %uint_1");
    assert_eq!(module.count("OpEmitStreamVertex"), 1);
}

#[test]
fn the_stage_comes_from_the_attribute_the_file_or_the_signature() {
    let cases = [
        ("a.vert", "void main() {} [shader(\"miss\")] void f(inout RayDesc p) {}", "f", Stage::Miss),
        ("a.frag", "void main() {}", "main", Stage::Fragment),
        ("a.VS.hlsl", "void main() {}", "main", Stage::Vertex),
        ("a.hlsl", "[numthreads(1, 1, 1)] void fill() {}", "fill", Stage::Compute),
        ("a.hlsl", "struct O { float4 p : SV_POSITION; }; void main(out O o) { o.p = 0; }", "main", Stage::Vertex),
        ("a.hlsl", "float main() : SV_Depth { return 0; }", "main", Stage::Fragment),
    ];
    for (path, source, name, stage) in cases {
        let shader = Tree::new(path, source).compile("").into_result().unwrap();
        assert_eq!((shader.entry_points[0].name.as_str(), shader.entry_points[0].stage), (name, stage));
    }
}

#[test]
fn an_input_array_that_is_longer_than_its_primitive_ends_in_zeroes() {
    let source = "[maxvertexcount(1)] void main(line int v[4] : A, inout PointStream<int> s : B) { s.Append(v[3]); }";
    expect_warning("", source, "has 2 vertices");
    compile("", source).assert_has("OpStore %out_var_B %int_0");
}

const MESH: &str = "struct V { float4 p : SV_Position; }; [numthreads(1, 1, 1)] [outputtopology(\"line\")] void main";

// This is not run: lavapipe crashes on a store to `CullPrimitiveEXT` that differs between invocations.
#[test]
fn what_a_mesh_shader_gives_for_each_primitive_is_marked() {
    let primitive = "struct P { bool cull : SV_CullPrimitive; bool flag : FLAG; float2 clip[2] : CLIP; };";
    let parameters = "uint t : SV_GroupIndex, out vertices V v[2], out indices uint2 i[1], out primitives P p[1]";
    let module = compile("", &format!("{primitive} {MESH}({parameters}) {{ p[t].cull = t; p[t].clip[t].y = 1; }}"));
    module.assert_has("BuiltIn CullPrimitiveEXT").assert_has("%out_var_CLIP Location 1");
    assert_eq!((module.count("PerPrimitiveEXT"), module.count("OpStore")), (3, 2));
}

#[test]
fn misuses_are_errors_at_their_place() {
    let cases = [
        ("", "void main() {}", "cannot tell which stage", "main"),
        ("-E Mian", "float4 Main() : SV_Target { return 0; }", "did you mean `Main`?", ""),
        ("-T vs_6_0", "void main(); ", "has no body", "main"),
        ("-T vs_6_0", "float4 main() : SV_Positon { return 0; }", "did you mean `SV_Position`?", "SV_Positon"),
        ("-T vs_6_0", "float3 main() : SV_Position { return 0; }", "must be a `float4`", "SV_Position"),
        ("-T ps_6_0", "void main(uint i : SV_VertexID) {}", "cannot be an input of a pixel shader", "SV_VertexID"),
        ("-T ps_6_0", "void main(float a : A0, float b : a) {}", "two inputs have the semantic", "a"),
        (
            "-T ps_6_0",
            "void main([[vk::location(0)]] float2x2 a : A, [[vk::location(1)]] float b : B) {}",
            "overlaps",
            "b",
        ),
        ("", "[numthreads(1, 1, 1)] void main(uint id : ID) {}", "`SV_DispatchThreadID`", "id"),
        ("", "[numthreads(65536, 65536, 1)] void main() {}", "too many", "numthreads"),
        ("", "[numthreads(1, 1, 1)] void main(uint4 id : SV_GroupID) {}", "at most 3", "SV_GroupID"),
        ("-T gs_6_0", "void main(point float v[1] : A, inout PointStream<float> s : B) {}", "maxvertexcount", "main"),
        ("", "[maxvertexcount(1)] void main(line float v : A, inout PointStream<float> s : B) {}", "array of 2", "v"),
        ("", "[shader(\"miss\")] void f(RayDesc p) {}", "must be `inout`", "p"),
        ("", &format!("{MESH}(out vertices V v[2], out indices uint3 i[1]) {{}}"), "array of `uint2`", "i"),
        (
            "",
            &format!("{MESH}(out vertices V v[2], out indices uint2 i[1]) {{ i[0] = v[1].p.xy; }}"),
            "not read",
            "v[1].p",
        ),
        (
            "",
            &format!("{MESH}(out vertices V v[2], out indices uint2 i[1]) {{ SetMeshOutputCounts(2, 3); }}"),
            "room for 1",
            "SetMesh",
        ),
    ];
    for (flags, source, words, marked) in cases {
        let message = expect_error(flags, source, words);
        assert!(message.marked.contains(marked), "{}", message.text);
    }
}

#[test]
fn what_wgpu_lacks_is_an_error_at_its_place() {
    let cases = [
        ("float main(float c : SV_ClipDistance) : SV_Target { return c; }", "ClipDistance", "c"),
        ("[[vk::ext_capability(39)]] float main() : SV_Target { return 0; }", "Int8", "main"),
        ("float main(nointerpolation float a : A) : SV_Target { return GetAttributeAtVertex(a, 1); }", "AtVertex", "a"),
        (
            "float main() : SV_Target { Buffer<float> b = ResourceDescriptorHeap[0]; return b[0]; }",
            "texel",
            "ResourceDescriptorHeap[0]",
        ),
    ];
    for (source, words, marked) in cases {
        assert_eq!(expect_error("-fspv-target-env=wgpu", source, words).marked, marked);
    }
}

#[test]
fn what_only_glslang_takes_gets_a_warning() {
    expect_warning("", "float4 main(float4 c) : SV_Target { return c; }", "has no semantic");
    expect_warning("-T ps_6_0", "float4 main() : COLOR1 { return 0; }", "use `SV_Target`");
    expect_warning("", "[numthreads(1, 1, 1)] void main(uint id) {}", "always zero");
    expect_warning("-T cs_6_0", "void main() {}", "no `numthreads`");
    expect_warning("-T vs_6_0", "void main([[vk::location(0)]] float a : A, float b : B) {}", "no `vk::location`");
}

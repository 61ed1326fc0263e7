//! What lavapipe does unasked, and other drivers only where the module says so.

use hlsl_tests::*;

fn compute(flags: &str, declarations: &str, body: &str) -> Module {
    compile(&format!("-T cs_6_8 {flags}"), &source(declarations, body))
}

fn source(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> data; {declarations}\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"
    )
}

/// Each way for a qualified resource to come about: declarations, and statements that leave it in `it`.
/// `Q` stands for the qualifier and `R` for the resource's type.
const PLACES: &[(&str, &str)] = &[
    ("Q R it;", ""),
    ("Q R all[2];", "R it = all[i];"),
    ("struct S { Q R inner; }; S s;", "R it = s.inner;"),
    ("", "Q R it = ResourceDescriptorHeap[0];"),
    ("", "Q R it; it = ResourceDescriptorHeap[0];"),
    ("", "Q R all[2] = { ResourceDescriptorHeap[0], ResourceDescriptorHeap[1] }; R it = all[i];"),
    ("static Q R it = ResourceDescriptorHeap[0];", ""),
    ("struct S { Q R inner; };", "S s; s.inner = ResourceDescriptorHeap[0]; R it = s.inner;"),
    ("Q R take() { return ResourceDescriptorHeap[0]; }", "R it = take();"),
    ("R pass(Q R given) { return given; }", "R it = pass(ResourceDescriptorHeap[0]);"),
    ("void keep(inout R given) {}", "Q R it = ResourceDescriptorHeap[0]; keep(it);"),
    ("template <class T> T same(T x) { return x; } Q R global;", "R it = same(global);"),
    ("ALIAS Alias it;", ""),
    ("ALIAS", "Alias it = ResourceDescriptorHeap[0];"),
];

fn in_every_place(qualifier: &str, resource: &str, alias: &str, usage: &str, check: fn(&Module)) {
    for (declarations, statements) in PLACES {
        let spell = |text: &str| {
            let text = text.replace("static Q", if qualifier.starts_with('[') { "Q static" } else { "static Q" });
            text.replace("R ", &format!("{resource} ")).replace("Q ", &format!("{qualifier} ")).replace("ALIAS", alias)
        };
        println!("{declarations} {statements}");
        check(&compute("-WX", &spell(declarations), &(spell(statements) + usage)));
    }
}

#[test]
fn coherence_follows_the_type_and_keeps_a_spin() {
    let alias = "typedef globallycoherent RWByteAddressBuffer Alias;";
    in_every_place("globallycoherent", "RWByteAddressBuffer", alias, "while (it.Load(0) == 0) {}", |module| {
        module.assert_has("Coherent").assert_has("OpLoopMerge");
    });
}

#[test]
fn an_image_format_follows_the_type() {
    let alias = r#"using Alias [[vk::image_format("rgba8")]] = RWTexture2D<float4>;"#;
    in_every_place(r#"[[vk::image_format("rgba8")]]"#, "RWTexture2D<float4>", alias, "it[i.xx] *= 0.5;", |module| {
        module.assert_has("Rgba8").assert_lacks("Rgba32f");
    });
}

#[test]
fn qualifiers_choose_no_overload_and_no_specialization() {
    let declarations = "
        globallycoherent RWByteAddressBuffer bytes;
        void touch(RWByteAddressBuffer buffer);
        void touch(globallycoherent RWByteAddressBuffer buffer) { buffer.Store(0, 1); }";
    compute("", declarations, "touch(bytes);");
}

#[test]
fn a_qualifier_that_comes_too_late_draws_a_warning() {
    let source = source("", "globallycoherent RWStructuredBuffer<uint> late = data; late[0] = 1;");
    expect_warning("-T cs_6_6", &source, "`globallycoherent` has no effect on this resource");
}

#[test]
fn discard_demotes_where_it_is_asked_to() {
    let shader = |result| format!("float main(float x : X) : SV_Target {{ clip(x); return {result}; }}");
    compile("-T ps_6_6", &shader("ddx(x)")).assert_has("OpKill");
    for flags in
        ["--demote-on-discard", "-fspv-extension=SPV_EXT_demote_to_helper_invocation", "-fspv-target-env=vulkan1.3"]
    {
        compile(&format!("-T ps_6_6 {flags}"), &shader("ddx(x)"))
            .assert_has("OpDemoteToHelperInvocation")
            .assert_lacks("OpKill");
    }
    for flags in ["", "-fspv-target-env=vulkan1.1", "-fspv-extension=KHR"] {
        compile(&format!("-T ps_6_6 {flags}"), &shader("IsHelperLane()")).assert_has("OpDemoteToHelperInvocation");
    }
}

#[test]
fn mad_is_not_contracted() {
    compute("", "", "data[0] = asuint(mad(asfloat(data[1]), 2.0, 3.0));").assert_has("NoContraction");
    compute("", "", "data[0] = mad(data[1], i, 3u);").assert_has("NoContraction");
    compute("", "", "data[0] = asuint(asfloat(data[1]) * 2.0 + 3.0);").assert_lacks("NoContraction");
}

#[test]
fn skipping_primitives_needs_a_capability() {
    let trace = |fixed: &str, flags: &str| {
        let body =
            format!("RayQuery<{fixed}> q; q.TraceRayInline(scene, {flags}, 255, (RayDesc)1); data[0] = q.Proceed();");
        compute("", "RaytracingAccelerationStructure scene;", &body).count("RayTraversalPrimitiveCullingKHR")
    };
    assert_eq!(trace("RAY_FLAG_SKIP_TRIANGLES", "i"), 1);
    assert_eq!(trace("0", "i ? RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES : 0"), 1);
    assert_eq!(trace("RAY_FLAG_FORCE_OPAQUE", "0"), 0);
}

#[test]
fn a_barrier_takes_its_scope_from_its_flags() {
    compute("", "", "Barrier(UAV_MEMORY, GROUP_SCOPE);").assert_has("OpMemoryBarrier %uint_2");
    compute("", "", "Barrier(data, DEVICE_SCOPE | GROUP_SYNC);").assert_has("OpControlBarrier %uint_2 %uint_1");
    expect_error("-T cs_6_8", &source("", "Barrier(UAV_MEMORY, i);"), "must be known at compile time");
}

#[test]
fn a_texture_of_minimum_precision_is_relaxed() {
    let module = compute("", "Texture2D<min16float4> image;", "data[0] = asuint((float)image[i.xx].x);");
    assert_eq!(module.assert_has("%image RelaxedPrecision").count("RelaxedPrecision"), 2);
}

#[test]
fn bytes_are_multiplied_in_one_instruction_where_the_target_has_it() {
    let source = source(
        "",
        "data[0] = dot4add_u8packed(data[0], 0x01020304, 1); data[1] = dot4add_i8packed(data[1], 0xff020304, 1);",
    );
    compile("-T cs_6_6", &source).assert_lacks("OpUDot");
    compile("-T cs_6_6 -fspv-target-env=vulkan1.3", &source).assert_has("OpUDot").assert_has("OpSDot");
    for flags in ["", "-fspv-target-env=vulkan1.3"] {
        Run::compute(flags, &source).buffer(0, &[0xff00_0001_u32, 0xfe00_0001]).expect(0, &[260_u32, 7]);
    }
}

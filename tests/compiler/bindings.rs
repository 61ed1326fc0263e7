//! Sets and binding numbers, and the mistakes that can be made with them.

use hlsl_tests::{Run, compile, expect_error, expect_warning, reflect};

/// Each resource as `name@set.binding`.
fn places(flags: &str, declarations: &str, body: &str) -> String {
    let source = format!("{declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}");
    compile(&format!("{flags} -fspv-preserve-bindings"), &source);
    let mut places = Vec::new();
    for it in reflect(flags, &source).descriptors {
        places.extend(it.resources.iter().map(|resource| format!("{}@{}.{}", resource.name, it.set, it.binding)));
    }
    places.join(" ")
}

#[test]
fn stated_numbers_come_first_and_the_rest_fill_the_gaps() {
    let declarations = "Texture2D a; float loose; [[vk::binding(1)]] Texture2D b : register(t7, space3);
        Texture2D c : register(t3); Texture2D d : register(space2); Texture2D e[4]; cbuffer Empty {}; Texture2D f;";
    assert_eq!(places("", declarations, ""), "a@0.0 b@0.1 $Globals@0.2 c@0.3 e@0.4 f@0.5 d@2.0");
    assert_eq!(places("-auto-binding-space 5", declarations, ""), "d@2.0 a@5.0 b@5.1 $Globals@5.2 c@5.3 e@5.4 f@5.5");
    assert_eq!(places("-fvk-bind-globals 9 1", "float loose; Texture2D a;", ""), "a@0.0 $Globals@1.9");
}

#[test]
fn shifts_apply_to_registers() {
    let declarations = "Texture2D a : register(t1); Texture2D b : register(t1, space1); SamplerState c : register(s1); RWBuffer<int> d;";
    assert_eq!(places("-fvk-t-shift 20 1 -fvk-t-shift 10 all", declarations, ""), "d@0.0 c@0.1 a@0.11 b@1.21");
    assert_eq!(
        places("-fvk-u-shift 50 0 -fvk-s-shift 5 0 -fvk-auto-shift-bindings", declarations, ""),
        "a@0.1 c@0.6 d@0.50 b@1.1"
    );
    assert_eq!(places("--bindings=auto", declarations, ""), "d@0.0 c@0.33 a@0.129 b@1.129");
    assert_eq!(places("-fvk-bind-register t4 0 2 3", "Texture2D a : register(t4);", ""), "a@3.2");
}

#[test]
fn structs_and_flattened_arrays_take_a_run_of_numbers() {
    let declarations = "struct Pair { Texture2D maps[2]; SamplerState s; }; Texture2D in_the_way : register(t1); Pair p; Texture2D last;";
    assert_eq!(places("", declarations, ""), "last@0.0 in_the_way@0.1 p.maps@0.2 p.s@0.4");
    assert_eq!(places("-fspv-flatten-resource-arrays", "Texture2D a[2]; Texture2D b;", ""), "a[0]@0.0 a[1]@0.1 b@0.2");
}

#[test]
fn a_struct_may_mix_data_and_resources() {
    let source = "struct Job { float scale; RWStructuredBuffer<float> results; float bias; }; Job job;
        [numthreads(1, 1, 1)] void main() { job.results[0] = job.scale * 2 + job.bias; }";
    Run::compute("", source).uniform(0, &[3.0f32, 1.0, 0.0, 0.0]).expect(1, &[7.0f32]);
}

#[test]
fn a_counter_exists_only_where_it_is_needed() {
    let declarations = "RWStructuredBuffer<int> a; AppendStructuredBuffer<int> b; RWStructuredBuffer<int> c;
        [[vk::counter_binding(9)]] RWStructuredBuffer<int> d;";
    let all = "a@0.0 b@0.1 b.counter@0.2 c@0.3 d@0.4 a.counter@0.5 d.counter@0.9";
    assert_eq!(places("", declarations, "a.IncrementCounter(); d.DecrementCounter();"), all);
    assert_eq!(places("", "RWStructuredBuffer<int> a;", "RWStructuredBuffer<int> copy = a; copy[0] = 1;"), "a@0.0");
}

#[test]
fn heaps_take_the_first_free_numbers() {
    let body = "SamplerState s = SamplerDescriptorHeap[0]; Texture2D t = ResourceDescriptorHeap[1]; o[0] = t.SampleLevel(s, 0, 0);";
    let declarations = "RWStructuredBuffer<float4> o : register(u1);";
    assert_eq!(places("", declarations, body), "ResourceDescriptorHeap@0.0 o@0.1 SamplerDescriptorHeap@0.2");
    assert_eq!(
        places("-fvk-bind-resource-heap 4 2", declarations, body),
        "SamplerDescriptorHeap@0.0 o@0.1 ResourceDescriptorHeap@2.4"
    );
}

#[test]
fn a_storage_image_takes_the_format_of_its_texel() {
    let image = |flags: &str, declaration: &str| {
        compile(
            &format!("{flags} -fspv-preserve-bindings"),
            &format!("{declaration} it; [numthreads(1, 1, 1)] void main() {{}}"),
        )
    };
    image("", "RWTexture2D<uint2>").assert_has("Rg32ui");
    image("", "RWTexture2D<half4>").assert_has("Rgba16f");
    image("", "RWTexture2D<float3>").assert_has("Unknown");
    image("-fspv-use-unknown-image-format", "RWBuffer<int>").assert_has("Unknown");
}

#[test]
fn mistakes_are_errors_at_their_spans() {
    let error = |flags, declarations: &str, result: &str, words| {
        expect_error(
            flags,
            &format!("struct S {{ float x; }}; {declarations} float4 main() : SV_Target {{ return {result}; }}"),
            words,
        )
        .marked
    };
    assert!(error("", "RWBuffer<int> a : register(t0);", "0", "`a` needs a `u` register, not `t`").contains("t0"));
    assert_eq!(
        error(
            "",
            "[[vk::push_constant]] S a; [[vk::push_constant]] S b;",
            "a.x + b.x",
            "only one block of push constants"
        ),
        "b"
    );
    assert!(
        error("", "[[vk::push_constant, vk::binding(1)]] S a;", "0", "a push constant has no binding")
            .contains("binding")
    );
    error("", "[[vk::binding(1)]] float a;", "0", "a member of `$Globals`");
    error("", "struct T { Texture2D t; }; [[vk::push_constant]] T a;", "0", "holds a resource");
    error("", "[[vk::image_format(\"r32i\")]] RWTexture2D<float> a;", "0", "this format holds `int`");
    error("", "[[vk::combinedImageSampler]] SamplerState a;", "0", "no texture to combine with");
    error("-fvk-bind-register t0 0 0 0", "Texture2D a : register(t1);", "0", "no `-fvk-bind-register` binds `a`");
    let clash = "ConstantBuffer<S> a : register(b0); Texture2D b : register(t0);";
    assert_eq!(
        error("--bindings=checked", clash, "a.x * b.Load(0)", "`b` and `a` are both on binding 0 of set 0"),
        "b"
    );
    compile(
        "--bindings=checked",
        &format!("struct S {{ float x; }}; {clash} float4 main() : SV_Target {{ return a.x; }}"),
    );
    expect_warning(
        "",
        "float a : register(b1); float4 main() : SV_Target { return a; }",
        "this register has no effect",
    );
}

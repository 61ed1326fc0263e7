//! Entry points that are compiled together must agree.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use hlsl_core::{Compiler, Files, Pipeline, Source, Stage};
use hlsl_tests::options;

fn pipeline(flags: &str, vertex: &str, fragment: &str) -> Result<Pipeline, String> {
    let sources = [
        Source::text("a.vert", format!("{vertex} float4 main() : SV_Position {{ return USE; }}")),
        Source::text("a.frag", format!("{fragment} float4 main() : SV_Target {{ return USE; }}")),
    ];
    Compiler::new(&options(flags)).pipeline(&sources).into_result().map_err(|error| error.to_string())
}

#[test]
fn a_stage_may_declare_only_the_start_of_a_block() {
    let reflection =
        pipeline("-DUSE=a", "cbuffer B { float4 a; };", "cbuffer B { float4 a; float b; };").unwrap().reflection;
    let [descriptor] = &reflection.descriptors[..] else { panic!("{reflection:?}") };
    assert_eq!((&descriptor.stages[..], descriptor.resources.len()), (&[Stage::Vertex, Stage::Fragment][..], 1));
    assert!(reflection.outline().contains("`B::b`"));
}

#[test]
fn stages_that_disagree_are_refused() {
    let refused = |vertex, fragment, words: &str| {
        let error = pipeline("-DUSE=a", vertex, fragment).unwrap_err();
        assert!(error.contains(words) && error.contains("a.frag:1:"), "{error}");
    };
    let binding = "the vertex and pixel shaders disagree about binding 0 of set 0";
    refused("cbuffer B { float a; };", "cbuffer B { int a; };", binding);
    refused("cbuffer B { float a, b; };", "cbuffer B { float b, a; };", binding);
    refused("cbuffer B { float a; };", "Buffer<float> t; static float a = t[0];", binding);
    refused(
        "[[vk::push_constant]] cbuffer B { float a; };",
        "[[vk::push_constant]] cbuffer B { int a; };",
        "overlap `B` of the vertex shader",
    );
    refused(
        "[[vk::constant_id(0)]] const int a = 1;",
        "[[vk::constant_id(0)]] const float a = 1;",
        "constant id 0 is also `a`",
    );
}

#[test]
fn an_error_names_its_variant() {
    let source = Source::text("a.frag", "float4 main() : SV_Target { float a[N]; return 0; }");
    let variants = ["-DN=1", "-DN=-1"].map(options);
    let error = Compiler::new(&variants[0]).permutations(&[source], &variants).into_result().unwrap_err();
    assert!(error.to_string().contains("in the variant with `N = -1`"), "{error}");
}

/// A shader that counts how often it is read.
#[derive(Default)]
struct Counted(AtomicUsize);

impl Files for Counted {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        let text = "#define PASTE(a, b) a ## b
            float4 main() : SV_Target {
            #if defined(LIT)
                return PASTE(GA, IN);
            #elif MODE == 1
                return INDIRECT;
            #endif
                return 0;
            }";
        Ok(text.into())
    }
}

#[test]
fn variants_are_what_each_would_be_alone_and_copies_are_not_compiled() {
    let axes: [&[&str]; 4] = [
        &["", "-DLIT"],
        &["", "-DMODE=1", "-DMODE=1 -Od"],
        &["-DGAIN=2", "-DGAIN=3"],
        &["-DINDIRECT=GAIN", "-DINDIRECT=5"],
    ];
    let mut flags: Vec<_> = (0..20).map(|number| format!("-DUNUSED(x)={number}")).collect();
    for axis in axes {
        flags = flags.iter().flat_map(|earlier| axis.iter().map(move |flag| format!("{earlier} {flag}"))).collect();
    }
    let (variants, files) = (flags.iter().map(|flags| options(flags)).collect::<Vec<_>>(), Counted::default());
    let sources = [Source::file("a.frag")];
    let all = Compiler::new(&variants[0]).files(&files).permutations(&sources, &variants).into_result().unwrap();
    // A thread may take a copy before its original has been read.
    assert!(files.0.load(Ordering::Relaxed) < variants.len() / 4);
    for (shader, options) in all.shaders.iter().zip(&variants) {
        assert_eq!(*shader, Compiler::new(options).files(&files).compile(&sources[0]).into_result().unwrap());
    }
    assert_eq!(all.shaders.len(), variants.len());
}

#[test]
fn only_the_first_variant_that_fails_is_reported() {
    let text = "[shader(\"vertex\")] float4 a() : SV_Position { float x[N]; return 0; }
        #if N != 5
        [shader(\"pixel\")] float4 b() : SV_Target { return 0; }
        #endif";
    let variants = [1, 2, 3, 4, 5, -6, -7, -8].map(|number| options(&format!("-DN={number}")));
    let output = Compiler::new(&variants[0]).permutations(&[Source::text("a.hlsl", text)], &variants);
    let [error] = &output.diagnostics[..] else { panic!("{:?}", output.diagnostics) };
    assert!(error.message.contains("fewer entry points") && error.to_string().contains("`N = 5`"), "{error}");
}

#[test]
fn what_wgpu_lacks_is_named() {
    let lacks = |flags: &str, source: &str, words| {
        hlsl_tests::expect_error(&format!("-fspv-target-env=wgpu {flags}"), source, words).marked
    };
    let pixel = |declarations: &str, result: &str| {
        format!("{declarations} float4 main(float x : X) : SV_Target {{ return {result}; }}")
    };
    assert_eq!(lacks("", &pixel("Buffer<float> b;", "b[0]"), "wgpu has no texel buffers"), "b");
    assert_eq!(lacks("", &pixel("SubpassInput s;", "s.SubpassLoad()"), "wgpu has no way to take subpass inputs"), "s");
    lacks("", &pixel("Texture2D t; SamplerState s;", "t.Sample(s, x, 0, x)"), "no clamp on the level of detail");
    lacks("", &pixel("Texture2D t; SamplerComparisonState s;", "t.SampleCmpLevel(s, x, x, 1)"), "a level other than 0");
    lacks("", &pixel("Texture2D<uint> t; SamplerState s;", "t.SampleLevel(s, x, 0)"), "a texture of integers");
    lacks("", &pixel("", "QuadReadAcrossX(x)"), "wgpu has no way to take quad operations from SPIR-V");
    lacks("-fvk-use-scalar-layout", &pixel("cbuffer B { float a; float3 b; };", "b.x"), "`b` at byte 4");
    lacks(
        "",
        &pixel("[[vk::binding(0)]] Texture2D a; [[vk::binding(0)]] Texture3D b;", "a.Load(0) + b.Load(0)"),
        "both on binding 0",
    );
    lacks(
        "-T cs_6_6",
        "groupshared float g; [numthreads(1, 1, 1)] void main() { float old; InterlockedExchange(g, 1, old); }",
        "a `groupshared` float",
    );
    lacks("-T vs_6_0", "float4 main() : COLOR { return 0; }", "must write `SV_Position`");
    lacks(
        "",
        "[maxvertexcount(1)] void main(point float p[1] : P, inout PointStream<float4> s : Q) {}",
        "no geometry shaders",
    );
}

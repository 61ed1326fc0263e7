//! `[noinline]`: which calls stay, and that they compute what inlined ones do.

use hlsl_tests::*;

#[test]
fn calls_that_stay_compute_the_same() {
    let source = "
        RWStructuredBuffer<float> output : register(u0);
        cbuffer Settings : register(b1) { float2x2 turn; };
        groupshared float shared_value;
        struct Counter {
            float sum[2];
            [noinline] float add(float x, out bool is_large) { sum[x > 2] += x; is_large = x > 2; return sum[0]; }
        };
        [noinline] float first_above(float least) {
            static const float table[4] = { 1, 2, 4, 8 };
            for (uint i = 0; i < 4; i++) if (table[i] > least) return table[i];
            return -1;
        }
        [noinline] float corner(float2x2 m) { return m._12; }
        [noinline] void put(uint at, float x) { output[at] = first_above(x) + shared_value; }
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            shared_value = 100;
            output[0] = 5;
            put(zero, 2);
            output[1] = output[0];
            shared_value = 200;
            put(2, 9);
            Counter counter = (Counter)0;
            bool is_large;
            counter.add(1, is_large);
            output[3] = counter.add(3, is_large) + 10 * counter.sum[1] + 100 * is_large;
            output[4] = corner(turn);
        }";
    for flags in ["-T cs_6_0 -WX", "-T cs_6_0 -WX -Od -Zi -fvk-use-dx-layout -fspv-target-env=vulkan1.2"] {
        assert_eq!(compile(flags, source).count("DontInline"), 4);
        let run = Run::compute(flags, source).buffer(0, &[0f32; 5]).uniform(1, &[1f32, 2., 0., 0., 3., 4., 0., 0.]);
        run.expect(0, &[104f32, 104., 199., 131., 3.]);
    }
}

#[test]
fn each_entry_point_of_a_library_has_its_own_copy() {
    let source = "
        RWStructuredBuffer<uint> output;
        [noinline] void put(uint x) { output[0] = x; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void one() { put(1); }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void two() { put(2); }";
    assert_eq!(compile("-T lib_6_3 -fspv-target-env=vulkan1.2", source).count("DontInline"), 2);
}

#[test]
fn precise_reaches_into_the_callee() {
    let source = "[noinline] float f(float x) { return x * x + x; }
        float main(float x : X) : SV_Target { @ float y = f(x); return y; }";
    compile("-T ps_6_0", &source.replace('@', "")).assert_lacks("NoContraction");
    assert_eq!(compile("-T ps_6_0", &source.replace('@', "precise")).count("NoContraction"), 2);
}

#[test]
fn a_function_that_must_be_inlined_says_why() {
    for (function, call, why) in [
        ("float f(Texture2D t) { return t[uint2(0, 0)].x; }", "f(many[0])", "takes or returns a resource"),
        ("float f(uint i) { return many[i][uint2(0, 0)].x; }", "f(1)", "indexes an array of resources"),
        ("float f() { return total++; }", "f()", "uses a `static` variable"),
        ("float f(inout float x) { return x++; }", "f(buffer[0])", "is no local"),
        ("float f(float x) { clip(x); return x; }", "f(total)", "acts on the whole invocation"),
    ] {
        let source = format!(
            "Texture2D many[2]; static float total; RWStructuredBuffer<float> buffer; [noinline] {function} float main() : SV_Target {{ return {call}; }}"
        );
        expect_warning("-T ps_6_0", &source, why);
        compile("-T ps_6_0 -Wno-noinline", &source).assert_lacks("OpFunctionCall");
    }
}

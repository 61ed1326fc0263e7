//! HLSL functions as Rust functions.

use hlsl::cpu::{Buffer, Calls, Check, uniform};
use hlsl_core::{Compiler, FunctionRequest, Options, Source};

hlsl::hlsl!(mod brdf, header = "shaders/brdf.hlsli", functions(ggx, fresnel));

#[test]
fn a_function_of_a_header() {
    assert!((brdf::ggx(0.5, [0.0, 0.0, 1.0]) - 5.093).abs() < 1e-3);
    assert_eq!(brdf::fresnel([0.0, 0.5, 1.0], 0.0), [1.0; 3]);
}

hlsl::hlsl!(
    mod kinds,
    args = "-enable-16bit-types",
    keep_unused = true,
    functions(
        split, flags, turned, reversed, next, wide, brighter, Light::power, shaded, count, pick, noise::hash, nearest,
        mix1 = mix(float, float), mix3 = mix(float3, float3), twice<int>(int), sum = sum<float, 3>(float[3]),
    ),
    {
        enum class Mode : uint { Flat, Lit = 4 };
        struct Light {
            float gain; float3 color; bool on; float2x2 turn; float steps[2];
            float power() { return gain * color.r; }
        };
        struct Hit { float distance; int3 cell; };
        struct Push { float bias; };
        [[vk::push_constant]] Push push;
        ConstantBuffer<Light> light;
        [[vk::binding(0, 2)]] RWStructuredBuffer<uint> calls;
        static uint counter = 5;

        void split(float x, out int whole, inout float rest) { whole = x; rest += x - whole; }
        bool2 flags(bool a, bool3 b[2]) { return bool2(!a, b[1].z); }
        float3x2 turned(float2x3 m) { return transpose(m); }
        void reversed(inout float3 points[2]) { float3 first = points[0]; points[0] = points[1]; points[1] = first; }
        Mode next(Mode mode) { return mode == Mode::Flat ? Mode::Lit : Mode::Flat; }
        double wide(float16_t small, int64_t large) { return double(small) + large; }
        Light brighter(Light it) { it.gain *= 2; it.on = !it.on; it.steps[1] += it.turn[0][1]; return it; }
        float shaded(float x) { calls[0]++; return x * light.gain + push.bias; }
        uint count() { return ++counter; }
        float pick(float values[3], uint index) { return values[index]; }
        Hit nearest(Hit a, Hit b) { if (a.distance < b.distance) return a; return b; }
        namespace noise { uint hash(uint x) { return x * 3; } }
        uint hash(uint x) { return 0; }
        float mix(float a, float b) { return a + b; }
        float3 mix(float3 a, float3 b) { return a * b; }
        template<typename T> T twice(T x) { return x + x; }
        template<typename T, int N> T sum(T values[N]) {
            T total = 0;
            for (int i = 0; i < N; i++) total += values[i];
            return total;
        }

        [numthreads(1, 1, 1)] void main() {}
    }
);

fn light() -> kinds::Light {
    kinds::Light::new(2.0, [0.25, 0.5, 1.0], true, [[1.0, 2.0], [3.0, 4.0]], [5.0, 6.0])
}

#[test]
fn every_kind_of_value() {
    let (mut whole, mut rest) = (0, 1.0);
    kinds::split(2.25, &mut whole, &mut rest);
    assert_eq!((whole, rest), (2, 1.25));
    assert_eq!(kinds::flags(true, [[false; 3], [false, false, true]]), [false, true]);
    let columns = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]];
    assert_eq!(kinds::turned(columns).rows(), columns);
    let mut points = [[1.0; 3], [2.0, 3.0, 4.0]];
    kinds::reversed(&mut points);
    assert_eq!(points, [[2.0, 3.0, 4.0], [1.0; 3]]);
    assert_eq!(kinds::next(kinds::Mode::Flat), kinds::Mode::Lit);
    assert_eq!(kinds::wide(0.5.into(), 1 << 40), 1099511627776.5);
    let (near, far) = (kinds::Hit::new(1.0, [1, 2, 3]), kinds::Hit::new(2.0, [4, 5, 6]));
    assert_eq!(kinds::nearest(far, near), near);
}

#[test]
fn a_struct_of_a_buffer_keeps_its_type() {
    let expected = kinds::Light::new(4.0, [0.25, 0.5, 1.0], false, [[1.0, 2.0], [3.0, 4.0]], [5.0, 9.0]);
    assert_eq!(kinds::brighter(light()), expected);
    assert_eq!(kinds::power(&mut light()), 0.5);
}

#[test]
fn overloads_templates_and_namespaces() {
    assert_eq!((kinds::mix1(2.0, 3.0), kinds::mix3([2.0; 3], [3.0; 3])), (5.0, [6.0; 3]));
    assert_eq!((kinds::twice(-4), kinds::sum([1.0, 2.0, 4.0]), kinds::hash(2)), (-8, 7.0, 6));
}

#[test]
fn resources_last_between_calls_and_statics_do_not() {
    let calls = Buffer::zeroed(1);
    let (first, third) = (kinds::Set0 { light: uniform(light()) }, kinds::Set2 { calls: calls.bind() });
    assert_eq!([1.0, 2.0].map(|x| kinds::shaded(&first, &third, &kinds::Push::new(0.5), x)), [2.5, 4.5]);
    assert_eq!((calls.to_vec(), kinds::count(), kinds::count()), (vec![2], 6, 6));
}

#[test]
#[should_panic = "index 3 is out of bounds"]
fn a_fault_is_a_panic() {
    kinds::pick([1.0; 3], 3);
}

#[test]
fn calls_can_have_other_checks() {
    let error = Calls::new().run(|| kinds::pick([1.0; 3], 3)).unwrap_err();
    crate::assert_fault(
        &error,
        Check::IndexOutOfBounds,
        "index 3 is out of bounds of an array, which has 3 elements",
        &["float pick"],
    );
    assert_eq!(Calls::new().allow(Check::IndexOutOfBounds).run(|| kinds::pick([1.0; 3], 3)), Ok(0.0));
}

#[test]
fn a_function_that_cannot_be_called_is_explained() {
    let source = "
        Texture2D<float> map;
        float mix(float a) { return a; }
        int mix(int a) { return a; }
        float fetch(Texture2D<float> from) { return from[uint2(0, 0)]; }
        float corner() { return fetch(map); }
        [numthreads(1, 1, 1)] void main() {}";
    let error = |name: &str, parameters: Option<&str>| {
        let requests = [FunctionRequest { name: name.into(), parameters: parameters.map(|it| vec![it.into()]) }];
        let output = Compiler::new(&Options::new()).functions(&requests).pipeline(&[Source::text("a.comp", source)]);
        output.into_result().unwrap_err().to_string()
    };
    for (text, words) in [
        (error("mix", None), "as in `mix(float)`"),
        (error("cornre", None), "`corner`"),
        (error("mix", Some("SamplerState")), "`mix`"),
        (error("sin", Some("float")), "`sin` is not a function that the shader defines"),
        (error("fetch", None), "cannot pass a `Texture2D<float>`"),
        (error("corner", None), "`corner` uses `map`, which the module's sets do not hold"),
    ] {
        assert!(text.contains(words), "{text}");
    }
}

hlsl::hlsl!(mod common, header = "shaders/common.hlsli");
hlsl::hlsl!(mod pixel, stage = fragment, target = wgpu, shared(common::Set0), permutations(POWER = [2, 3]),
    functions(exposed, nothing), {
    #include "shaders/common.hlsli"
    struct Empty {};
    [noinline] float raised(float x) { return pow(x, POWER); }
    float exposed(float x, Empty) { return raised(x) * exposure + raised(1) + ddx(x); }
    void nothing() {}
    float4 main(float x : X) : SV_Target { return exposed(x, (Empty)0); }
});

#[test]
fn a_function_of_a_pixel_shader_for_wgpu_takes_a_shared_set() {
    let set = common::Set0 { Frame: uniform(common::Frame::new(0.5)) };
    assert_eq!(pixel::exposed(&set, 4.0, pixel::Empty::default()), 9.0);
    pixel::nothing();
}

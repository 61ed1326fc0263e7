//! A program under every lint that might look at generated items, with one of each kind of item.

#![deny(warnings)]
#![forbid(
    elided_lifetimes_in_paths,
    explicit_outlives_requirements,
    let_underscore_drop,
    missing_copy_implementations,
    missing_debug_implementations,
    missing_docs,
    redundant_imports,
    redundant_lifetimes,
    single_use_lifetimes,
    trivial_casts,
    trivial_numeric_casts,
    unsafe_code,
    unused_lifetimes,
    unused_qualifications,
    unused_results
)]

hlsl::hlsl!(#[cfg(any())] mod absent, file = "shaders/tile.comp");
hlsl::hlsl!(pub mod tile, file = "shaders/tile.comp");
hlsl::hlsl!(pub mod pair, dir = "shaders/pair");

hlsl::hlsl!(pub mod draw, bindings = auto, args = "-enable-16bit-types", permutations(FAST, N = [1, 2]), {
    enum Mode { Off, On };
    static const Mode USUAL = On;
    static const float2x2 TURN = { 0, -1, 1, 0 };
    static const half SMALL = -0.5;
    namespace inner { enum Level { Low }; static const Level LEVEL = Low; static const float HUGE = 1.0 / 0.0; }
    struct Light { static const int VERSION = 2; Mode mode; uint low : 3; bool flag; float weights[2]; };
    cbuffer _ : register(b0) { float4x4 view; Light light; };
    Texture2D maps[] : register(t0, space2);
    RWTexture2D<float4> target : register(u0);
    struct Push { float gain; };
    [[vk::push_constant]] Push push;
    [[vk::constant_id(0)]] const bool SWITCH = true;

    [shader("vertex")] float4 corner(float3 at : POSITION) : SV_Position { return mul(view, float4(at, 1)); }
    [shader("pixel")] float4 paint() : SV_Target { return maps[light.low][0] * target[0] * push.gain * SWITCH * N; }
});

hlsl::hlsl!(pub mod packed, args = "-fvk-use-dx-layout", {
    struct Odd { double wide; float narrow; };
    RWStructuredBuffer<Odd> odd;
    RaytracingAccelerationStructure scene;
    struct Payload { float t; };
    [shader("raygeneration")] void camera() { odd[0].narrow = 1; }
    [shader("closesthit")] void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {}
}, hit_groups(mesh(hit)));

fn main() {
    println!("{:?} {:?}", tile::WORKGROUP_SIZE, draw::Push::new(2.0));
}

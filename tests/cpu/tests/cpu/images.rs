//! Textures and storage images.

use hlsl::cpu::{Address, Buffer, Check, Compare, Dispatch, Image, Sampler};
use hlsl::{Component, Format};

const R32F: Format = Format::new(Component::Float32, 1);

hlsl::hlsl!(mod look, functions(level, slope, gather, shadow, sky, volume), {
    Texture2D<float> map;
    TextureCube<float> cube;
    Texture3D<float> cloud;
    SamplerState state;
    SamplerComparisonState test;
    RWStructuredBuffer<float> o;

    float level(float2 uv, float lod) { return map.SampleLevel(state, uv, lod); }
    float slope(float2 uv, float step) { return map.SampleGrad(state, uv, float2(step, 0), 0); }
    float4 gather(float2 uv) { return map.Gather(state, uv); }
    float shadow(float2 uv, float depth) { return map.SampleCmp(test, uv, depth); }
    float sky(float3 direction) { return cube.SampleLevel(state, direction, 0); }
    float volume(float3 at) { return cloud.SampleLevel(state, at, 0); }

    [numthreads(2, 2, 1)] void main(uint2 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
        o[index] = map.Sample(state, id * 1.0) + ddy(id.y * 100.0);
    }
}, keep_unused = true);

fn set(sampler: Sampler, o: &Buffer<f32>) -> look::Set0<hlsl::cpu::Cpu> {
    look::Set0 {
        map: Image::new(R32F, [2, 2]).levels(2).with(&[1.0_f32, 2.0, 3.0, 4.0, 10.0]).bind(),
        cube: Image::new(R32F, [1, 1]).layers(6).with(&[0.0_f32, 1.0, 2.0, 3.0, 4.0, 5.0]).bind(),
        cloud: Image::new(R32F, [1, 1, 2]).with(&[0.0_f32, 8.0]).bind(),
        state: hlsl::Sampler::new(sampler),
        test: hlsl::ComparisonSampler::new(sampler.compare(Compare::Less)),
        o: o.bind(),
    }
}

#[test]
fn filters_and_mip_levels() {
    let o = Buffer::zeroed(4);
    let (linear, nearest) = (&set(Sampler::LINEAR, &o), &set(Sampler::NEAREST, &o));
    assert_eq!([0.0, 0.5, 7.0].map(|lod| look::level(linear, [0.5, 0.5], lod)), [2.5, 6.25, 10.0]);
    assert_eq!([0.0, 0.5, 0.6].map(|lod| look::level(nearest, [0.7, 0.2], lod)), [2.0, 2.0, 10.0]);
    assert_eq!([0.5, 1.0].map(|step| look::slope(linear, [0.25, 0.25], step)), [1.0, 10.0]);
    assert_eq!(look::gather(linear, [0.5, 0.5]), [3.0, 4.0, 2.0, 1.0]);
    assert_eq!(look::shadow(linear, [0.5, 0.5], 1.5), 0.75);
    assert_eq!(look::volume(linear, [0.5, 0.5, 0.375]), 2.0);
    Dispatch::new(&look::SHADER).set(linear).run([1; 3]).unwrap();
    assert_eq!(o.to_vec(), [110.0; 4]);
}

#[test]
fn address_modes() {
    let row = |address| {
        let set = set(Sampler::NEAREST.address(address), &Buffer::zeroed(4));
        [-1.25, -0.25, 1.25, 1.75].map(|u| look::level(&set, [u, 0.25], 0.0))
    };
    assert_eq!(row(Address::Clamp), [1.0, 1.0, 2.0, 2.0]);
    assert_eq!(row(Address::Repeat), [2.0, 2.0, 1.0, 2.0]);
    assert_eq!(row(Address::Mirror), [2.0, 1.0, 2.0, 1.0]);
    assert_eq!(row(Address::MirrorOnce), [2.0, 1.0, 2.0, 2.0]);
    assert_eq!(row(Address::Border), [0.0; 4]);
}

#[test]
fn cubes_have_no_seams() {
    let linear = &set(Sampler::LINEAR, &Buffer::zeroed(4));
    let axes =
        [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];
    assert_eq!(axes.map(|axis| look::sky(linear, axis)), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(
        [[1.0, 0.0, 1.0], [0.0, -1.0, -1.0], [-1.0, 1.0, 0.0]].map(|edge| look::sky(linear, edge)),
        [2.0, 4.0, 1.5]
    );
}

hlsl::hlsl!(mod shrink, image_formats(to = unknown), {
    Texture2D<float4> from;
    RWTexture2D<float4> to;
    [numthreads(2, 1, 1)] void main(uint2 id : SV_DispatchThreadID) {
        to[id] = (from[id * 2] + from[id * 2 + uint2(1, 0)]) / 2;
    }
});

#[test]
fn one_level_is_written_from_another() {
    let image = Image::new(Format::new(Component::Unorm8, 1), [4, 1]).levels(3).with(&[0_u8, 100, 50, 250, 0, 0, 0]);
    let dispatch = |from: &Image, to: &Image| {
        Dispatch::new(&shrink::SHADER).set(&shrink::Set0 { from: from.bind(), to: to.bind() })
    };
    dispatch(&image, &image.level(1)).run([1; 3]).unwrap();
    assert_eq!(image.to_vec::<u8>(), [0, 100, 50, 250, 50, 150, 0]);

    let error = dispatch(&image, &image.level(2)).run([1; 3]).unwrap_err();
    let message = "texel (1, 0, 0) is out of bounds of `to`: x is 1, and must be below 1";
    crate::assert_fault(&error, Check::ResourceOutOfBounds, message, &["to[id]"]);
    assert_eq!(
        dispatch(&image, &image).run([1; 3]).unwrap_err().message,
        "two invocations race on texel (1, 0, 0) of `to`"
    );
    let error = dispatch(&image, &Image::new(Format::new(Component::Uint8, 1), [2, 1])).run([1; 3]).unwrap_err();
    assert!(error.message.ends_with("`to` holds floats, but is given a format of integers"), "{error}");
}

#[test]
fn packed_formats() {
    let from = Image::new(Format::new(Component::Float32, 4), [4, 1]).with(&[[1.0_f32, 0.5, -2.0, 1.0]; 4]);
    let stored = |component, count| {
        let to = Image::new(Format::new(component, count), [2, 1]);
        Dispatch::new(&shrink::SHADER).set(&shrink::Set0 { from: from.bind(), to: to.bind() }).run([1; 3]).unwrap();
        to.to_vec::<u32>()[1]
    };
    assert_eq!(stored(Component::Float11_11_10, 3), 15 << 6 | 14 << 17);
    assert_eq!(stored(Component::Unorm10_10_10_2, 4), 1023 | 512 << 10 | 3 << 30);
    assert_eq!(stored(Component::Snorm8, 4), 0x7f81_407f);
    assert_eq!(stored(Component::Float16, 2), 0x3800_3c00);
}

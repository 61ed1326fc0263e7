//! What `target = wgpu` spells differently still computes the same, through wgpu's own naga.

use hlsl_tests::assert_close;
use shaders::wgpu_31::{Module, Pass, PipelineLayout, VertexInput};
use shaders::{Access, ComparisonSampler, Sampler, StorageTexture, Texel, Texture, hlsl};
use wgpu::TextureFormat;

use crate::devices::{Device, OnWgpu};
use crate::draws::CORNERS;

fn view(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&Default::default())
}

#[test]
fn arithmetic_that_naga_lacks_is_spelled_out() {
    hlsl!(mod math, target = wgpu, {
        RWStructuredBuffer<float> values;
        [numthreads(1, 1, 1)] void main() {
            float x = values[0], infinity = asfloat(0x7f800000), whole, exponent;
            values[0] = modf(x, whole);
            values[1] = whole;
            values[2] = frexp(-x, exponent);
            values[3] = exponent;
            values[4] = isinf(x * infinity) + 2 * isnan(x) + 4 * isnan(x * infinity * values[5]);
            values[5] = -uint(-x) >> 28;
            uint low, high;
            asuint(double(x), low, high);
            values[6] = asdouble(low, high + 0x100000);
            if (x < 0) values[7] = WaveActiveSum(x);
        }
    });
    let gpu = OnWgpu::new();
    let set = math::Set0 { values: gpu.storage(&[-6.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]) };
    gpu.dispatch(&math::LAYOUT, &math::SHADER, &set);
    assert_close(&gpu.read(&set.values), &[-0.5, -6.0, 0.8125, 3.0, 5.0, 15.0, -13.0, -6.5]);
}

#[test]
fn naga_gets_vectors_and_scalars_where_it_wants_them() {
    hlsl!(mod math, target = wgpu, {
        RWStructuredBuffer<float> values;
        [numthreads(1, 1, 1)] void main() {
            float x = values[0];
            bool3 a = x > float3(0, -9, -9), b = x > float3(0, 0, -9);
            values[0] = dot(float3(and(a, b)), float3(1, 2, 4)) + dot(float3(or(a, b)), float3(10, 20, 40));
            values[1] = normalize(x) + 10 * reflect(x, 1.0) + 100 * faceforward(x, x, x);
            values[2] = WaveReadLaneFirst(a.y) + 2 * WaveReadLaneAt(a, 0).x;
            if (x > 0) values[2] = dot(int2(x, x) / int2(0, 2), 1);
        }
    });
    let gpu = OnWgpu::new();
    let set = math::Set0 { values: gpu.storage(&[-2.0, 0.0, 0.0]) };
    gpu.dispatch(&math::LAYOUT, &math::SHADER, &set);
    assert_close(&gpu.read(&set.values), &[64.0, 219.0, 1.0]);
}

#[test]
fn a_layer_of_a_texture_is_loaded() {
    hlsl!(mod layers, target = wgpu, {
        Texture2DArray colors : register(t0);
        RWStructuredBuffer<float> values : register(u0);
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { values[0] = colors[id].g; }
    });
    let gpu = OnWgpu::new();
    let colors = gpu.0.texture(TextureFormat::Rgba8Unorm, [1, 1]);
    gpu.0.queue.write_texture(colors.as_image_copy(), &[0, 51, 0, 0], Default::default(), colors.size());
    let layered =
        wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
    let set = layers::Set0 { colors: Texture::new(colors.create_view(&layered)), values: gpu.storage(&[0.0]) };
    gpu.dispatch(&layers::LAYOUT, &layers::SHADER, &set);
    assert_close(&gpu.read(&set.values), &[0.2]);
}

#[test]
fn a_loop_is_left_from_inside_a_switch() {
    hlsl!(mod search, target = wgpu, {
        RWStructuredBuffer<uint> values;
        uint first_stop() {
            for (uint i = 1; i < values[0]; ++i) {
                switch (values[i]) {
                    case 7: return i;
                    case 8: values[i] = 0; break;
                }
                values[i] += 100;
            }
            return 0;
        }
        [numthreads(1, 1, 1)] void main() { values[0] = first_stop() + 10; }
    });
    let gpu = OnWgpu::new();
    let set = search::Set0 { values: gpu.storage(&[5, 1, 8, 7, 2]) };
    gpu.dispatch(&search::LAYOUT, &search::SHADER, &set);
    assert_eq!(gpu.read(&set.values), [13, 101, 100, 7, 2]);
}

#[test]
fn textures_say_how_they_are_used() {
    hlsl!(mod copy, target = wgpu, {
        [[vk::binding(1)]] Texture2D colors;
        [[vk::binding(1)]] SamplerState nearest;
        Texture2D<float> depths : register(t0);
        SamplerComparisonState shadow : register(s5);
        RWTexture2D<float2> written : register(u0);
        [numthreads(1, 1, 1)] void main() {
            float lit = depths.SampleCmpLevelZero(shadow, 0.5, 0.5) + depths.Load(0);
            written[uint2(0, 0)] = float2(colors.Load(0, int2(1, 0)).r + colors.SampleLevel(nearest, 0.1, 0).g, lit);
        }
    });
    assert_eq!((copy::Set0::NEAREST.binding, copy::Set0::WRITTEN.access), (33, Access::Write));
    assert_eq!(copy::Set0::DEPTHS.image.unwrap().texel, Texel::Depth);

    let gpu = OnWgpu::new();
    let (colors, written) =
        (gpu.0.texture(TextureFormat::Rgba8Unorm, [2, 1]), gpu.0.texture(TextureFormat::Rg32Float, [1, 1]));
    gpu.0.queue.write_texture(colors.as_image_copy(), &[0, 51, 0, 0, 255, 0, 0, 0], Default::default(), colors.size());
    let compare = wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Greater), ..Default::default() };
    let set = copy::Set0 {
        colors: Texture::new(view(&colors)),
        nearest: Sampler::new(gpu.0.device.create_sampler(&Default::default())),
        depths: Texture::new(view(&gpu.0.texture(TextureFormat::Depth32Float, [1, 1]))),
        shadow: ComparisonSampler::new(gpu.0.device.create_sampler(&compare)),
        written: StorageTexture::new(view(&written)),
    };
    gpu.dispatch(&copy::LAYOUT, &copy::SHADER, &set);
    assert_close(&gpu.0.read_texture::<[f32; 2]>(&written).unwrap(), &[[1.2, 1.0]]);
}

#[test]
fn every_variant_declares_a_texture_as_the_layout_does() {
    hlsl!(mod store, target = wgpu, permutations(ADD), {
        RWTexture2D<float> sums;
        [numthreads(1, 1, 1)] void main() {
            #ifdef ADD
            sums[uint2(0, 0)] += 2;
            #else
            sums[uint2(0, 0)] = 1;
            #endif
        }
    });
    let gpu = OnWgpu::new();
    let sums = gpu.0.texture(TextureFormat::R32Float, [1, 1]);
    for variant in store::Variant::ALL {
        hlsl_tests::Module { words: store::spirv(variant).to_vec() }.assert_lacks("NonReadable");
        gpu.dispatch(&store::LAYOUT, &store::shader(variant), &store::Set0 { sums: StorageTexture::new(view(&sums)) });
    }
    assert_eq!(gpu.0.read_texture::<f32>(&sums).unwrap(), [3.0]);
}

#[test]
fn a_draw_takes_matrix_attributes_push_constants_and_the_readers_interpolation() {
    hlsl!(mod flat, target = wgpu, per_instance(turn), vertex_formats(color = unorm8x4), {
        struct Push { float2x2 scale; float alphas[2]; };
        [[vk::push_constant]] Push push;
        [[vk::constant_id(7)]] const float blue = 0;
        [shader("vertex")]
        float4 VS(float2 corner : POSITION, float4 color : COLOR, float2x2 turn : TURN, out float4 tint : TINT, out float2x2 both : BOTH) : SV_Position {
            tint = color;
            both = mul(push.scale, turn);
            return float4(corner, 0, 1);
        }
        [shader("pixel")] float4 PS(float2x2 both : BOTH, nointerpolation float4 tint : TINT) : SV_Target {
            return float4(mul(both, tint.rg), blue, push.alphas[uint(tint.r)]);
        }
    });
    let gpu = OnWgpu::new();
    let (device, target) = (&gpu.0.device, gpu.0.texture(TextureFormat::Rgba32Float, [1, 1]));
    let (layout, input) = (PipelineLayout::new(device, &flat::LAYOUT, &[]), VertexInput::new(flat::VERTEX_BUFFERS));
    let [vertex, fragment] =
        flat::SHADERS.map(|shader| Module::new(device, &shader, &flat::Specialization { blue: 0.75 }));
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout.handle),
        vertex: vertex.vertex_state(&input.buffers()),
        fragment: Some(fragment.fragment_state(&[Some(target.format().into())])),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let (scale, turn) = (glam::Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]), glam::Mat2::from_angle(0.5));
    let vertices = CORNERS.map(|corner| flat::VertexInput::new(corner, [255, 51, 0, 0]));
    let instances = [flat::InstanceInput::new(turn.to_cols_array_2d())];
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = gpu.0.begin_render_pass(&mut encoder, &target);
    pass.set_pipeline(&pipeline);
    pass.push(flat::PUSH_CONSTANTS, &flat::Push::new(scale.to_cols_array_2d(), [0.0, 0.25]));
    for (slot, bytes) in (0..).zip([bytemuck::cast_slice::<_, u8>(&vertices), bytemuck::cast_slice(&instances)]) {
        let buffer = shaders::wgpu_31::storage_buffer(device, bytes, wgpu::BufferUsages::VERTEX);
        pass.set_vertex_buffer(slot, buffer.handle().buffer.slice(..));
    }
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.0.queue.submit([encoder.finish()]);
    let expected = scale * turn * glam::Vec2::new(1.0, 0.2);
    assert_close(&gpu.0.read_texture::<[f32; 4]>(&target).unwrap(), &[[expected.x, expected.y, 0.75, 0.25]]);
}

//! `glam`, derives, constant constructors, names and colour targets.

use std::collections::HashSet;

use glam::{Affine3A, Mat3, Mat4, Vec3};
use serde::Deserialize;
use shaders::{Array, Texel, hlsl, matrices};

use crate::devices::{Device, OnAsh};

#[test]
fn glam_means_in_the_shader_what_it_means_on_the_host() {
    hlsl!(mod place, bindings = auto, {
        cbuffer Transforms : register(b0) { float4x4 whole; row_major float3x4 affine; float4x4 widened; float3x3 turn; };
        RWStructuredBuffer<float3> result : register(u0);
        [numthreads(1, 1, 1)] void main() {
            float4 p = float4(1, 2, 3, 1);
            result[0] = mul(whole, p).xyz;
            result[1] = mul(affine, p);
            result[2] = mul(widened, p).xyz;
            result[3] = mul(turn, p.xyz);
        }
    });
    let turn = Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    let affine = Affine3A::from_mat3_translation(turn, Vec3::new(10.0, 20.0, 30.0));
    let transforms = place::Transforms::new(Mat4::from(affine), affine, affine, turn);
    let _: (matrices::Float4x4, matrices::RowMajorFloat3x4) = (transforms.whole, transforms.affine);
    assert_eq!((Affine3A::from(transforms.affine), Mat3::from(transforms.turn)), (affine, turn));
    let (gpu, point) = (OnAsh::new(), Vec3::new(1.0, 2.0, 3.0));
    let set = place::Set0 { Transforms: gpu.uniform(transforms), result: gpu.storage(&[Default::default(); 4]) };
    gpu.dispatch(&place::LAYOUT, &place::SHADER, &set);
    let (results, moved) =
        (gpu.read(&set.result).into_iter().map(|it| Vec3::from(*it)), affine.transform_point3(point));
    assert_eq!(results.collect::<Vec<_>>(), [moved, moved, moved, turn * point]);
}

#[test]
fn derives_reach_structs_enums_and_vertices() {
    hlsl!(mod saved, derive(serde::Serialize, Deserialize, Clone, PartialOrd), {
        namespace modes { enum Mode { Off, On }; }
        cbuffer Settings { bool on; float2x2 m; float gaps[2]; modes::Mode mode; };
        float4 main(float2 p : P) : SV_Position { return mul(m, p).x + gaps[on] + mode; }
    });
    let settings = saved::Settings::new(true, [[1.0, 2.0], [3.0, 4.0]], [5.0, 6.0], saved::modes::Mode::On);
    let text = serde_json::to_string(&(settings, saved::modes::Mode::On, saved::VertexInput::new([7.0, 8.0]))).unwrap();
    assert_eq!(text, r#"[{"on":true,"m":[[1.0,2.0],[3.0,4.0]],"gaps":[5.0,6.0],"mode":1},1,{"p":[7.0,8.0]}]"#);
    let (back, ..): (saved::Settings, saved::modes::Mode, saved::VertexInput) = serde_json::from_str(&text).unwrap();
    assert!(back == settings && saved::Settings::default() < settings);

    hlsl!(mod keyed, derive(Eq, Hash, PartialOrd, Ord), {
        enum Kind { A };
        cbuffer Key { bool on; uint gaps[2]; int2x2 m; };
        float4 main() : SV_Target { return gaps[on] + m._11; }
    });
    assert_eq!(HashSet::from([keyed::Key::default(), keyed::Key::default()]).len(), 1);
}

#[test]
fn structs_can_be_constants() {
    hlsl!(mod fixed, {
        struct Plain { float radius; bool on; uint small : 4; };
        cbuffer Rich { Plain plain; float3 tint; row_major float2x2 m; float gaps[2]; };
        float4 main() : SV_Target { return plain.radius; }
    });
    const PLAIN: fixed::Plain = fixed::Plain::new(2.0, true, 3);
    const RICH: fixed::Rich = fixed::Rich {
        plain: PLAIN,
        m: shaders::Matrix::from_rows([[1.0, 2.0], [3.0, 4.0]]),
        gaps: Array::new([5.0, 6.0]),
        ..shaders::zeroed()
    };
    assert_eq!(RICH, fixed::Rich::new(PLAIN, [0.0; 3], [[1.0, 3.0], [2.0, 4.0]], [5.0, 6.0]));
    assert_eq!(PLAIN.small(), 3);
}

#[test]
fn an_unnamed_cbuffer_has_a_better_name() {
    hlsl!(mod usual, { cbuffer _ { float gain; }; float4 main() : SV_Target { return gain; } });
    let _: usual::__ = usual::Constants::new(1.0);
    assert_eq!(usual::Set0::CONSTANTS, usual::Set0::__);

    hlsl!(mod renamed, rename(_ = Tone), { cbuffer _ { float gain; }; float4 main() : SV_Target { return gain; } });
    let _: renamed::Set0 = renamed::Set0 { Tone: shaders::UniformBuffer::<_, renamed::Tone>::new(()) };
    assert_eq!(renamed::Set0::TONE.name, "Tone");
}

#[test]
fn colour_targets_are_described() {
    hlsl!(mod deferred, {
        struct Out { uint id : SV_Target3; float2 layers[2] : SV_Target1; float4 albedo : SV_Target0; float z : SV_Depth; };
        [shader("vertex")] float4 VS() : SV_Position { return 0; }
        [shader("pixel")] Out PS() { return (Out)0; }
    });
    let targets: Vec<_> =
        deferred::COLOR_TARGETS.iter().map(|it| (it.name, it.location, it.texel, it.components)).collect();
    let expected = [
        ("albedo", 0, Texel::Float, 4),
        ("layers", 1, Texel::Float, 2),
        ("layers", 2, Texel::Float, 2),
        ("id", 3, Texel::Uint, 1),
    ];
    assert_eq!(targets, expected);
}

#[test]
fn discard_can_demote() {
    const KILLS: &[u32] = hlsl!({ float4 main(float x : X) : SV_Target { clip(x); return 1; } });
    const DEMOTES: &[u32] = hlsl!(discard = demote, { float4 main(float x : X) : SV_Target { clip(x); return 1; } });
    hlsl_tests::Module { words: KILLS.into() }.assert_has("OpKill");
    hlsl_tests::Module { words: DEMOTES.into() }.assert_has("OpDemoteToHelperInvocation");
}

#[test]
fn a_wave_size_is_a_constant() {
    hlsl!(mod waves, args = "-Wno-wave-size", {
        static const uint WAVE_SIZE = 32;
        [shader("compute"), WaveSize(WAVE_SIZE), numthreads(32, 1, 1)] void exact() {}
        [shader("compute"), WaveSize(16, 64, 32), numthreads(64, 1, 1)] void any() {}
    });
    assert_eq!((waves::WAVE_SIZE, waves::exact::WAVE_SIZES), (32, 32..=32));
    assert_eq!((waves::any::WAVE_SIZES, waves::any::PREFERRED_WAVE_SIZE), (16..=64, 32));
}

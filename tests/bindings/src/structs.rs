//! Generated structs, beyond what the random ones cover.

use std::mem::offset_of;

use shaders::hlsl;

use crate::devices::{Device, OnAsh};

hlsl!(mod mixed, bindings = auto, {
    enum Mode { Off, On };
    struct Base { float weight; };
    struct Item : Base { Mode mode; uint low : 3; int high : 5; bool flag; };
    cbuffer Placed : register(b0) {
        float late : packoffset(c2.w);
        float2 early : packoffset(c0.z);
    };
    struct Offsets { [[vk::offset(8)]] float a; [[vk::offset(32)]] float4 b; };
    ConstantBuffer<Offsets> offsets : register(b1);
    float loose;
    StructuredBuffer<Item> items : register(t0);
    StructuredBuffer<float3> points : register(t1);
    RWStructuredBuffer<float> results : register(u0);

    [numthreads(1, 1, 1)] void main() {
        Item item = items[0];
        float all[] = { item.weight, item.mode, item.low, item.high, item.flag, late, early, offsets.a, offsets.b.w, loose, points[1].y };
        for (int i = 0; i < 12; ++i) results[i] = all[i];
    }
});

#[test]
fn bases_bit_fields_stated_offsets_and_padded_elements_reach_the_shader() {
    let gpu = OnAsh::new();
    let item = mixed::Item::new(mixed::Base::new(0.5), 1, 6, -3, true);
    assert_eq!((item.low(), item.high()), (6, -3));
    let set = mixed::Set0 {
        Placed: gpu.uniform(mixed::Placed::new(7.0, [8.0, 9.0])),
        offsets: gpu.uniform(mixed::Offsets { a: 10.0, b: [11.0; 4], ..Default::default() }),
        Globals: gpu.uniform(mixed::Globals::new(12.0)),
        items: gpu.storage(&[item]),
        points: gpu.storage(&[[0.0; 3].into(), [0.0, 13.0, 0.0].into()]),
        results: gpu.storage(&[0.0; 12]),
    };
    gpu.dispatch(&mixed::LAYOUT, &mixed::SHADER, &set);
    assert_eq!(gpu.read(&set.results), [0.5, 1.0, 6.0, -3.0, 1.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0]);
    assert_eq!((offset_of!(mixed::Placed, early), offset_of!(mixed::Placed, late)), (8, 44));
}

#[test]
fn padding_is_neither_shown_nor_compared() {
    let clean = mixed::Placed::new(1.0, [2.0, 3.0]);
    let mut dirty = clean;
    bytemuck::bytes_of_mut(&mut dirty)[0] = 0xff;
    assert_eq!(clean, dirty);
    assert_eq!(format!("{clean:?}"), "Placed { late: 1.0, early: [2.0, 3.0] }");
}

#[test]
fn a_type_under_two_layouts_gets_two_structs() {
    hlsl!(mod twice, bindings = auto, {
        struct Weights { float values[2]; };
        ConstantBuffer<Weights> block : register(b0);
        RWStructuredBuffer<Weights> list : register(u0);
        [numthreads(1, 1, 1)] void main() { list[0] = block; }
    });
    assert_eq!((size_of::<twice::Weights>(), size_of::<twice::WeightsStorage>()), (32, 8));
}

#[test]
fn no_optimisation_changes_the_types() {
    macro_rules! with_dead_use {
        ($name:ident, $optimize:literal) => {
            hlsl!(mod $name, optimize = $optimize, bindings = auto, {
                cbuffer Dead : register(b0) { float never; };
                Texture2D unnamed : register(t0);
                RWStructuredBuffer<float> results : register(u0);
                [numthreads(1, 1, 1)] void main() { results[0] = false ? never : 1; }
            });
        };
    }
    with_dead_use!(fast, true);
    with_dead_use!(plain, false);
    assert_eq!(fast::LAYOUT, plain::LAYOUT);
    assert_eq!(fast::Set0::LAYOUT.iter().map(|it| it.name).collect::<Vec<_>>(), ["Dead", "results"]);
}

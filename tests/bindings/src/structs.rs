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

#[test]
fn every_kind_of_field_compares_and_prints_as_its_own_type() {
    hlsl!(mod kinds, {
        struct Inner { float weight; };
        struct All {
            float f; int i; uint u; float3 fs; int2 is; uint4 us; float4x4 m;
            float3x3 turn; bool flag; Inner inner; uint filler[5000]; float far;
        };
        RWStructuredBuffer<All> list;
        [numthreads(1, 1, 1)] void main() { list[0].f = 1; }
    });
    let columns = [0.0, 4.0, 8.0, 12.0].map(|first| [first, first + 1.0, first + 2.0, first + 3.0]);
    let (turn, inner) = ([[0.5; 3]; 3], kinds::Inner::new(7.0));
    let all = kinds::All::new(
        0.0,
        -1,
        u32::MAX,
        [1.0, 2.0, 3.0],
        [-4, 5],
        [6; 4],
        columns,
        turn,
        true,
        inner,
        [9; 5000],
        8.0,
    );
    let expected = format!(
        "All {{ f: 0.00, i: -1, u: 4294967295, fs: [1.00, 2.00, 3.00], is: [-4, 5], us: [6, 6, 6, 6], m: {columns:.2?}, \
         turn: {turn:.2?}, flag: {:.2?}, inner: Inner {{ weight: 7.00 }}, filler: {:?}, far: 8.00 }}",
        all.flag, all.filler
    );
    assert_eq!(format!("{all:.2?}"), expected);
    assert_eq!(format!("{inner:#?}"), "Inner {\n    weight: 7.0,\n}");

    assert!(all == kinds::All { f: -0.0, ..all });
    let edits: [fn(&mut kinds::All); 12] = [
        |it| it.f = 1.0,
        |it| it.i = 1,
        |it| it.u = 1,
        |it| it.fs[2] = 1.0,
        |it| it.is[1] = 1,
        |it| it.us[3] = 1,
        |it| it.m[(3, 3)] = 1.0,
        |it| it.turn[(2, 2)] = 1.0,
        |it| it.flag = false.into(),
        |it| it.inner.weight = 1.0,
        |it| it.filler[4999] = 1,
        |it| it.far = 1.0,
    ];
    for (index, edit) in edits.iter().enumerate() {
        let mut other = all;
        edit(&mut other);
        assert!(other != all, "field {index}");
    }
    let not_a_number = kinds::Inner::new(f32::NAN);
    assert_ne!(not_a_number, not_a_number);
}

#[test]
fn a_set_prints_each_field_under_its_name_in_hlsl() {
    hlsl!(mod named, {
        struct B { float value; };
        RWStructuredBuffer<B> type;
        Texture2D maps[2];
        [numthreads(1, 1, 1)] void main() { type[0].value = maps[1][uint2(0, 0)].x; }
    });
    let set: named::Set0 =
        named::Set0 { r#type: shaders::StorageBuffer::new(()), maps: [shaders::Texture::new(()); 2] };
    assert_eq!(format!("{:?}", set.clone()), "Set0 { type: StorageBuffer(()), maps: [Texture(()), Texture(())] }");
}

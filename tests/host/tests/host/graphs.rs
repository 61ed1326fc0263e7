//! What a render graph needs: its own handles in sets, each binding's usage, and code that takes any module.

use std::convert::Infallible;

use shaders::{Backend, DescriptorSet, Handle, Pipeline, Sampler, StorageBuffer, StorageTexture, Texture, Usage, hlsl};

#[derive(Clone, Copy, Debug)]
enum Graph {}

impl Backend for Graph {
    type Buffer = String;
    type Image = String;
    type Sampler = ();
    type TexelBuffer = Infallible;
    type AccelerationStructure = Infallible;
}

fn letters(usage: Usage) -> String {
    [(usage.reads, 'r'), (usage.writes, 'w'), (usage.atomics, 'a')].iter().filter(|it| it.0).map(|it| it.1).collect()
}

#[test]
fn a_set_is_visited_with_the_real_usage_of_each_binding() {
    hlsl!(mod pass, keep_unused = true, {
        Texture2D layers[2];
        SamplerState bilinear;
        RWTexture2D<float4> target;
        RWTexture2D<uint> heat;
        RWByteAddressBuffer only_read;
        AppendStructuredBuffer<uint> list;
        RWStructuredBuffer<uint> unused;
        void put(RWTexture2D<float4> image, float4 color) { image[(uint2)0] = color; }
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            put(target, layers[i].SampleLevel(bilinear, 0, 0));
            InterlockedMax(heat[(uint2)0], 1);
            list.Append(only_read.Load(0));
        }
    });
    let set = pass::Set0::<Graph> {
        layers: ["near", "far"].map(Texture::new),
        bilinear: Sampler::new(()),
        target: StorageTexture::new("target"),
        heat: StorageTexture::new("heat"),
        only_read: StorageBuffer::new("bytes"),
        list: StorageBuffer::new("list"),
        list_counter: StorageBuffer::new("count"),
        unused: StorageBuffer::new("unused"),
    };
    let mut seen = Vec::new();
    set.visit(|binding, resource| {
        let name = match resource.handle {
            Handle::Buffer(name) | Handle::Image(name) => name,
            _ => binding.name,
        };
        seen.push(format!("{name}[{}] {}", resource.element, letters(binding.usage)));
    });
    let expected =
        "near[0] r, far[1] r, bilinear[0] r, target[0] w, heat[0] rwa, bytes[0] r, list[0] w, count[0] rwa, unused[0] ";
    assert_eq!(seen.join(", "), expected);
}

hlsl!(mod frame, header = "shaders/frame.hlsli", bindings = auto);
hlsl!(mod count, file = "shaders/count.comp", bindings = auto, shared(frame::Set0), permutations(STEP = [1, 2]));

#[test]
fn a_shared_set_has_a_usage_in_each_module() {
    let usage =
        |layout: shaders::Layout| frame::Set0::LAYOUT.iter().map(|it| letters(layout.usage(it))).collect::<Vec<_>>();
    assert_eq!(usage(frame::LAYOUT), ["r", "rwa", "r"]);
    assert_eq!(usage(count::LAYOUT), ["r", "rwa", ""]);
    assert!(count::Pipeline::reload().unwrap().usage(&frame::Set0::STATISTICS).atomics);
}

#[test]
fn generic_code_takes_any_module() {
    hlsl!(mod inline, {
        struct Pipeline { uint x; };
        ConstantBuffer<Pipeline> pipeline;
        RWStructuredBuffer<uint> result;
        [numthreads(1, 1, 1)] void main() { result[0] = pipeline.x; }
    });
    fn reloads<P: Pipeline>() -> (&'static str, usize, usize) {
        for (index, built) in P::VARIANTS.iter().enumerate() {
            assert_eq!(&P::reload_variant(index).unwrap().shaders(), built);
        }
        (P::NAME.rsplit("::").next().unwrap(), P::VARIANTS.len(), P::SHADERS.len())
    }
    assert_eq!(reloads::<count::Pipeline>(), ("count", 2, 1));
    assert_eq!(reloads::<frame::Pipeline>(), ("frame", 1, 0));
    assert_eq!(reloads::<inline::Pipeline_>(), ("inline", 1, 1));
    assert_ne!(count::Pipeline::VARIANTS[0], count::Pipeline::VARIANTS[1]);
}

//! Dispatches through generated sets: buffers, constants, waves and `printf`, and what is refused.

use hlsl::cpu::{Buffer, Check, Dispatch, uniform};
use hlsl::{Component, Format};

hlsl::hlsl!(mod buffers, bindings = auto, args = "-enable-16bit-types", {
    struct Push { vk::BufferPointer<uint64_t> wide; float16_t small; };
    [[vk::push_constant]] Push push;
    [[vk::constant_id(3)]] const uint STEP = 1;
    cbuffer Params { row_major float2x3 turn; };
    ByteAddressBuffer bytes;
    Buffer<float4> colors;
    AppendStructuredBuffer<float2> list;
    [[vk::binding(0, 1)]] RWStructuredBuffer<uint> many[];

    [numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
        list.Append(mul(turn, bytes.Load<float3>(12 * id)) + colors[id].xy * push.small);
        many[NonUniformResourceIndex(id)][0] = id + STEP * 2;
        InterlockedAdd(push.wide.Get(), 0x100000000);
    }
});

#[test]
fn every_kind_of_buffer_and_constant() {
    let (list, count, wide) = (Buffer::zeroed(2), Buffer::from([0]), Buffer::from([0_u64, 5]));
    let first = buffers::Set0 {
        Params: uniform(buffers::Params::new(hlsl::matrices::RowMajorFloat2x3::from_rows([
            [1.0, 0.0, 2.0],
            [0.0, 3.0, 0.0],
        ]))),
        bytes: Buffer::from([[1.0_f32, 2.0, 3.0], [4.0, 5.0, 6.0]]).bind().into_words(),
        colors: Buffer::from([[255_u8, 0, 0, 0], [0, 255, 0, 0]]).texels(Format::new(Component::Unorm8, 4)).bind(),
        list: list.bind(),
        list_counter: count.bind_one(),
    };
    let many = Buffer::zeroed(2);
    let elements = [many.slice(0..1).bind(), many.slice(1..2).bind()];
    let dispatch = Dispatch::new(&buffers::SHADER).set(&first).set(&buffers::Set1 { many: &elements });
    let dispatch = dispatch.specialize(&buffers::Specialization { STEP: 10 });
    dispatch.clone().push(&buffers::Push::new(wide.address().offset(1), 0.5)).run([1; 3]).unwrap();
    assert_eq!((list.to_vec(), count.to_vec()), (vec![[7.5, 6.0], [16.0, 15.5]], vec![2]));
    assert_eq!((many.to_vec(), wide.to_vec()), (vec![20, 21], vec![0, 0x2_0000_0005]));

    count.write(&[0]);
    let error = dispatch.clone().push(&buffers::Push::new(wide.address().offset(2), 0.5)).run([1; 3]).unwrap_err();
    assert!(error.check == Some(Check::IndexOutOfBounds) && error.message.starts_with("no buffer holds"), "{error}");
    assert!(dispatch.run([1; 3]).unwrap_err().message.ends_with("the push constants `push` are not given"));
    count.write(&[0]);
    let short = dispatch.push(&buffers::Push::new(wide.address(), 0.5)).set(&buffers::Set1 { many: &elements[..1] });
    assert_eq!(
        short.run([1; 3]).unwrap_err().message,
        "index 1 is out of bounds of `many`, which is given 1 descriptor"
    );
}

hlsl::hlsl!(mod waves, {
    RWStructuredBuffer<uint4> o;
    [numthreads(200, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (id % 3 == 0) return;
        uint turns = 0;
        while (true) {
            turns++;
            if (WaveReadLaneFirst(id % 2) == id % 2) break;
        }
        o[id] = uint4(WaveActiveSum(id), WavePrefixCountBits(true), WaveMultiPrefixSum(1, WaveMatch(id % 5)), turns);
    }
});

#[test]
fn waves_of_every_size() {
    for size in [4, 8, 16, 32, 64, 128] {
        let o = Buffer::zeroed(200);
        Dispatch::new(&waves::SHADER).set(&waves::Set0 { o: o.bind() }).wave_size(size).run([1; 3]).unwrap();
        let expected = (0..200).map(|id| {
            let wave = (0..200).filter(|other| other / size == id / size && other % 3 != 0);
            let before = wave.clone().filter(|&other| other < id);
            let (all, alike) =
                (before.clone().count() as u32, before.filter(|other| other % 5 == id % 5).count() as u32);
            if id % 3 == 0 { [0; 4] } else { [wave.clone().sum(), all, alike, 1 + (wave.min().unwrap() ^ id) % 2] }
        });
        assert_eq!(o.to_vec(), expected.collect::<Vec<_>>(), "with {size} lanes");
    }
}

hlsl::hlsl!(mod waiting, {
    globallycoherent RWStructuredBuffer<uint> o;
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        uint old;
        if (id == 0) { while (o[0] == 0) {} o[2] = o[1]; }
        if (id == 63) { o[1] = 7; DeviceMemoryBarrier(); InterlockedExchange(o[0], 1, old); }
    }
});

#[test]
fn a_wave_may_wait_for_a_later_one() {
    let o = Buffer::zeroed(3);
    Dispatch::new(&waiting::SHADER).set(&waiting::Set0 { o: o.bind() }).run([1; 3]).unwrap();
    assert_eq!(o.to_vec(), [1, 7, 7]);
}

hlsl::hlsl!(mod printing, {
    [numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
        printf("%u: %+04d %#x %.2v2f %e %g|%-3i|100%%", id, -int(id), 255, float2(0.5, id), 1234.5f, 0.25f, 7);
    }
});

#[test]
fn printf_formats_as_c_does() {
    let output = Dispatch::new(&printing::SHADER).run([1; 3]).unwrap();
    assert_eq!(
        output.printed,
        ["0: +000 0xff 0.50, 0.00 1.234500e+03 0.25|7  |100%", "1: -001 0xff 0.50, 1.00 1.234500e+03 0.25|7  |100%"]
    );
}

hlsl::hlsl!(mod pixel, stage = fragment, { float4 main() : SV_Target { return 1; } });
hlsl::hlsl!(mod rays, {
    RaytracingAccelerationStructure scene;
    RWStructuredBuffer<uint> o;
    [numthreads(1, 1, 1)] void main() {
        o[0] = 1;
        RayQuery<RAY_FLAG_NONE> query;
        query.TraceRayInline(scene, 0, 0xff, (RayDesc)0);
        o[1] = query.Proceed();
    }
});

#[test]
fn what_cannot_run_is_refused_before_it_starts() {
    let reason = |dispatch: Dispatch| {
        let error = dispatch.run([1; 3]).unwrap_err();
        assert_eq!(error.check, None);
        error.message.strip_prefix("cannot run this shader on the CPU: ").unwrap().to_owned()
    };
    assert!(reason(Dispatch::new(&pixel::SHADER)).starts_with("`main` is not a compute shader"));
    let o = Buffer::zeroed(2);
    let set = rays::Set0 { scene: hlsl::AccelerationStructure::new(()), o: o.bind() };
    assert_eq!((reason(Dispatch::new(&rays::SHADER).set(&set)), o.to_vec()), ("it traces rays".into(), vec![0, 0]));
    assert_eq!(reason(Dispatch::new(&waves::SHADER)), "`o` is not bound; it is binding 0 of set 0");
    assert!(reason(Dispatch::new(&printing::SHADER).wave_size(24)).starts_with("the wave size is 24"));
}

hlsl::hlsl!(mod tested, file = "shaders/scan.comp", debug = true, functions(again = main(uint)));

#[test]
fn the_words_that_run_are_the_words_that_ship() {
    let mut options = hlsl_core::Options::new();
    options.flags(["--bindings=checked", "-fspv-debug=vulkan-with-source"]).unwrap();
    let shipped = hlsl_core::Compiler::new(&options).compile(&hlsl_core::Source::file("shaders/scan.comp"));
    assert_eq!(tested::SPIRV, shipped.into_result().unwrap().words);
    let error = Dispatch::new(&tested::SHADER).set(&tested::Set0 { values: Buffer::zeroed(64).bind() }).run([1; 3]);
    assert_eq!(error.unwrap_err().places.iter().map(|place| place.line).collect::<Vec<_>>(), [7, 6]);
}

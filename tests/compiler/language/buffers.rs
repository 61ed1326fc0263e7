//! Buffers and atomics.

use super::running;

#[test]
fn atomics_compare_by_their_targets_sign() {
    let declarations = "RWStructuredBuffer<int> numbers : register(u2); groupshared uint bits; RWByteAddressBuffer bytes : register(u3);";
    let body = "
        int before; uint old;
        InterlockedMin(numbers[0], -3 * one, before); put(before); InterlockedCompareExchange(numbers[0], -3, 8, before); put(numbers[0]);
        bits = 6; InterlockedMax(bits, -one); InterlockedAnd(bits, 12); InterlockedXor(bits, 5); InterlockedOr(bits, 2, old); put(old); put(bits);
        bytes.InterlockedMax(0, -one); bytes.InterlockedAdd(0, 4, old); put(old); bytes.InterlockedMax(4, ~0u); put((int)bytes.Load(4));
        float was; bytes.InterlockedExchangeFloat(0, 1.5, was); bytes.InterlockedCompareExchangeFloatBitwise(0, 1.5, 2.5, was); put(was + bytes.Load<float>(0));";
    running("", declarations, body)
        .buffer(2, &[5i32])
        .buffer(3, &[2u32, 2])
        .expect(0, &[5.0f32, 8.0, 9.0, 11.0, 2.0, -1.0, 4.0]);
}

#[test]
fn byte_address_buffers_hold_any_type_packed() {
    let declarations = "
        struct Record { uint16_t tag; half weight; bool flag; double mass; float2x2 turn; int16_t3 cell; };
        RWByteAddressBuffer bytes : register(u2);";
    let body = "
        Record record = { 7, 0.5, true, 2.25, 1, 2, 3, 4, -1, -2, -3 };
        bytes.Store(8 * one, record); Record back = bytes.Load<Record>(8);
        put(back.tag + back.weight + back.flag + back.mass); put2(back.turn[1]); put3(back.cell);
        put(bytes.Load<uint16_t>(10)); put4(asfloat(bytes.Load4(24))); uint size; bytes.GetDimensions(size); put(size);";
    let expected = [10.75f32, 3.0, 4.0, -1.0, -2.0, -3.0, 14336.0, 1.0, 3.0, 2.0, 4.0, 64.0];
    running("-enable-16bit-types", declarations, body).buffer(2, &[u32::MAX; 16]).expect(0, &expected);
}

#[test]
fn counters_follow_a_buffer_that_is_passed_on() {
    let declarations = "
        [[vk::counter_binding(3)]] AppendStructuredBuffer<float3> added : register(u2);
        [[vk::counter_binding(5)]] ConsumeStructuredBuffer<float> taken : register(u4);
        void move(AppendStructuredBuffer<float3> to) { to.Append(taken.Consume()); }";
    let body =
        "move(added); move(added); uint count, stride; added.GetDimensions(count, stride); put(count); put(stride);";
    let run = running("", declarations, body)
        .buffer(2, &[0f32; 8])
        .buffer(3, &[0i32])
        .buffer(4, &[1f32, 2.0, 3.0])
        .buffer(5, &[3i32]);
    run.expect(0, &[2.0f32, 16.0]);
    run.buffer(0, &[0f32; 2]).expect(2, &[3.0f32, 3.0, 3.0, 0.0, 2.0, 2.0, 2.0, 0.0]);
}

#[test]
fn resources_sit_in_structs_locals_and_results() {
    let declarations = "
        struct Params { float scale; float twice() { return 2 * scale; } };
        ConstantBuffer<Params> params : register(b2);
        struct Source { StructuredBuffer<int> numbers; float bias; };
        Source source() { Source made = { ones, 0.5 }; return made; }
        float read(Params given, Source from) { return from.numbers[0] * given.scale + from.bias; }";
    running(
        "",
        declarations,
        "ConstantBuffer<Params> local = params; put(read(local, source())); put(params.twice());",
    )
    .uniform(2, &[3f32, 0.0, 0.0, 0.0])
    .expect(0, &[3.5f32, 6.0]);
}

#[test]
fn a_byte_address_buffer_has_wide_atomics() {
    let body = "
        uint64_t old; int64_t before; bytes.Store2(8, uint2(~0u, 0));
        bytes.InterlockedAdd64(8 * one, 2, old); put(old >> 31); put2(bytes.Load2(8));
        bytes.InterlockedMin64(8, (int64_t)-5); bytes.InterlockedCompareExchange64(8, -5, 7, before); put(before); put(bytes.Load(8));";
    let run = running("", "RWByteAddressBuffer bytes : register(u2);", body).buffer(2, &[0u32; 4]);
    run.expect(0, &[1.0f32, 1.0, 1.0, -5.0, 7.0]);
}

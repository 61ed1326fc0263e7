//! Each kind of race, beside the shader that is rid of it.

use hlsl::cpu::{Buffer, Check, Dispatch};

use crate::{assert_fault, broken_and_fixed};

hlsl::hlsl!(mod scan, file = "shaders/scan.comp");

#[test]
fn a_report_names_both_lines_and_invocations() {
    let set = scan::Set0 { values: Buffer::zeroed(64).bind() };
    let error = Dispatch::new(&scan::SHADER).set(&set).run([1, 1, 1]).unwrap_err();
    let expected = "\
error: two invocations race on `tile[32]`
  --> shaders/scan.comp:7:18  read by invocation (0, 0, 0)
  --> shaders/scan.comp:6:5   written by invocation (32, 0, 0), with no barrier between
  = note: neither HLSL nor Vulkan defines what happens
  = help: if this is meant, `allow(Check::Race)`";
    assert_eq!(error.to_string(), expected);
}

broken_and_fixed!(neighbours, {
    RWStructuredBuffer<uint> o;
    groupshared uint tile[64];
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        tile[id] = id;
        if (FIXED) GroupMemoryBarrierWithGroupSync();
        o[id] = tile[id ^ 1];
    }
});

#[test]
fn lanes_of_one_wave_race_too() {
    let ([broken, fixed], o) = neighbours();
    let error = broken.run([1; 3]).unwrap_err();
    assert_fault(
        &error,
        Check::RaceWithinWave,
        "two invocations race on `tile[1]`",
        &["tile[id] = id", "tile[id ^ 1]"],
    );
    assert_eq!([error.places[0].invocation, error.places[1].invocation], [Some([1, 0, 0]), Some([0, 0, 0])]);
    broken.allow(Check::RaceWithinWave).run([1; 3]).unwrap();
    fixed.run([1; 3]).unwrap();
    assert_eq!(o.to_vec()[..4], [1, 0, 3, 2]);
}

broken_and_fixed!(overwritten, {
    RWStructuredBuffer<uint> o;
    struct Pair { uint first, second; };
    groupshared Pair pairs[2];
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (id == 63) pairs[1].second = 1;
        GroupMemoryBarrierWithGroupSync();
        o[id] = pairs[1].second;
        if (FIXED) GroupMemoryBarrierWithGroupSync();
        if (id == 63) pairs[1].second = 2;
    }
});

#[test]
fn the_last_of_many_readers_may_not_write() {
    let ([broken, fixed], _) = overwritten();
    let error = broken.allow(Check::RaceWithinWave).run([1; 3]).unwrap_err();
    assert_fault(&error, Check::Race, "two invocations race on `pairs[1].second`", &["o[id] =", "second = 2"]);
    fixed.run([1; 3]).unwrap();
}

broken_and_fixed!(counted, {
    RWStructuredBuffer<uint> o;
    [numthreads(1, 1, 1)] void main() {
        if (FIXED) InterlockedAdd(o[3], 1);
        else o[3] += 1;
    }
});

#[test]
fn groups_race_unless_they_are_atomic() {
    let ([broken, fixed], o) = counted();
    fixed.run([2, 3, 4]).unwrap();
    assert_eq!(o.to_vec()[3], 24);
    let error = broken.run([1, 2, 1]).unwrap_err();
    assert_fault(&error, Check::Race, "two invocations race on `o[3]`", &["+= 1", "+= 1"]);
    assert!(error.to_string().contains("read by invocation (0, 1, 0), which is in another group"), "{error}");
    broken.allow(Check::Race).run([1, 2, 1]).unwrap();
}

broken_and_fixed!(wrong_barrier, {
    RWStructuredBuffer<uint> o;
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        o[id] = id;
        if (FIXED) DeviceMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
        o[id + 64] = o[63 - id];
    }
});

#[test]
fn a_barrier_orders_only_its_own_memory() {
    let ([broken, fixed], _) = wrong_barrier();
    let error = broken.run([1; 3]).unwrap_err();
    assert_fault(&error, Check::Race, "two invocations race on `o[63]`", &["o[id] = id", "o[63 - id]"]);
    assert!(error.to_string().contains("after a barrier that does not cover this memory"), "{error}");
    fixed.run([1; 3]).unwrap();
}

broken_and_fixed!(last_group, {
    globallycoherent RWStructuredBuffer<uint> o;
    groupshared uint arrived;
    [numthreads(8, 1, 1)] void main(uint id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
        o[8 + id] = id;
        if (FIXED) DeviceMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
        if (local == 0) InterlockedAdd(o[0], 1, arrived);
        GroupMemoryBarrierWithGroupSync();
        if (arrived == 3 && local == 5) o[1] = o[9] + o[18] + o[27];
    }
});

#[test]
fn a_fence_and_an_atomic_hand_data_to_another_group() {
    let ([broken, _], _) = last_group();
    let error = broken.run([4, 1, 1]).unwrap_err();
    assert_fault(&error, Check::Race, "two invocations race on `o[9]`", &["o[8 + id]", "o[9]"]);
    let ([_, fixed], o) = last_group();
    fixed.run([4, 1, 1]).unwrap();
    assert_eq!(o.to_vec()[1], 1 + 10 + 19);
}

broken_and_fixed!(histogram, {
    RWStructuredBuffer<uint> o;
    groupshared uint total;
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        total = 0;
        GroupMemoryBarrierWithGroupSync();
        InterlockedAdd(total, 1);
        if (FIXED) GroupMemoryBarrierWithGroupSync();
        if (id == 63) o[0] = total;
    }
});

#[test]
fn a_read_races_with_atomics() {
    let ([broken, fixed], o) = histogram();
    let error = broken.run([1; 3]).unwrap_err();
    assert_fault(&error, Check::RaceWithAtomic, "two invocations race on `total`", &["InterlockedAdd", "o[0] = total"]);
    broken.allow(Check::RaceWithAtomic).run([1; 3]).unwrap();
    fixed.run([1; 3]).unwrap();
    assert_eq!(o.to_vec()[0], 64);
}

#[test]
fn stores_of_one_value_race_only_on_request() {
    let ([_, fixed], _) = histogram();
    let error = fixed.deny(Check::SameValueRace).run([1; 3]).unwrap_err();
    assert_fault(&error, Check::SameValueRace, "two invocations race on `total`", &["total = 0", "total = 0"]);
}

hlsl::hlsl!(mod halves, args = "-enable-16bit-types", {
    RWStructuredBuffer<uint16_t> first, second;
    [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) { first[id] = second[3 - id] + 1; }
});

#[test]
fn races_follow_the_memory_and_not_the_binding() {
    let (buffer, dispatch) = (Buffer::from([0_u16; 8]), Dispatch::new(&halves::SHADER));
    let apart = halves::Set0 { first: buffer.slice(0..4).bind(), second: buffer.slice(4..8).bind() };
    dispatch.clone().set(&apart).run([1; 3]).unwrap();
    assert_eq!(buffer.to_vec(), [1, 1, 1, 1, 0, 0, 0, 0]);
    let error = dispatch.set(&halves::Set0 { first: buffer.bind(), second: buffer.bind() }).run([1; 3]).unwrap_err();
    assert_eq!(error.message, "two invocations race on `first[0]`");
}

//! Each kind of fault other than a race, beside the shader that is rid of it.

use hlsl::cpu::Check;

use crate::{assert_fault, broken_and_fixed};

broken_and_fixed!(past_array, {
    RWStructuredBuffer<uint> o;
    [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {
        uint window[8];
        for (uint i = 0; i < 8; i++) window[i] = o[i + 8] + 1;
        o[id] = window[FIXED ? id : id - 1];
    }
});

#[test]
fn an_index_past_an_array() {
    let ([broken, fixed], o) = past_array();
    let message = "index -1 is out of bounds of `window`, which has 8 elements";
    assert_fault(&broken.run([1; 3]).unwrap_err(), Check::IndexOutOfBounds, message, &["id - 1"]);
    fixed.run([1; 3]).unwrap();
    broken.allow(Check::IndexOutOfBounds).run([1; 3]).unwrap();
    assert_eq!(o.to_vec()[..3], [0, 1, 1]);
}

broken_and_fixed!(past_buffer, {
    RWStructuredBuffer<uint> o;
    [numthreads(100, 1, 1)] void main(uint id : SV_DispatchThreadID) {
        if (FIXED && id >= 256) return;
        o[id] = id;
    }
});

#[test]
fn an_index_past_a_buffer() {
    let ([broken, fixed], _) = past_buffer();
    let (error, message) =
        (broken.run([3, 1, 1]).unwrap_err(), "index 256 is out of bounds of `o`, which has 256 elements");
    assert_fault(&error, Check::ResourceOutOfBounds, message, &["o[id] = id"]);
    assert_eq!(error.places[0].invocation, Some([256, 0, 0]));
    assert!(error.to_string().contains("Direct3D reads zero"), "{error}");
    broken.allow(Check::ResourceOutOfBounds).run([3, 1, 1]).unwrap();
    fixed.run([3, 1, 1]).unwrap();
}

broken_and_fixed!(past_vector, {
    RWStructuredBuffer<uint> o;
    [numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
        uint component = (id + o[9])[id.x];
        o[id.x] = FIXED && id.x == 3 ? 0 : component;
    }
});

#[test]
fn an_index_past_a_vector_that_is_used() {
    let ([broken, fixed], _) = past_vector();
    let message = "a vector's component 3, which is out of bounds, reaches a result";
    assert_fault(&broken.run([1; 3]).unwrap_err(), Check::IndexOutOfBounds, message, &["[id.x];", "o[id.x] ="]);
    fixed.run([1; 3]).unwrap();
}

broken_and_fixed!(unwritten_tile, {
    RWStructuredBuffer<uint> o;
    groupshared uint tile[64];
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (id < 40) tile[id] = 1;
        GroupMemoryBarrierWithGroupSync();
        uint sum = WavePrefixSum(tile[id]) + 1;
        if (!FIXED || id <= 40)
            o[id] = sum;
    }
});

#[test]
fn unwritten_groupshared_memory_that_reaches_a_result() {
    let ([broken, fixed], o) = unwritten_tile();
    let error = broken.run([1; 3]).unwrap_err();
    assert_fault(
        &error,
        Check::Uninitialized,
        "the unwritten `tile[40]` reaches a result",
        &["WavePrefixSum", "o[id] = sum"],
    );
    assert_eq!([error.places[0].invocation, error.places[1].invocation], [Some([40, 0, 0]), Some([41, 0, 0])]);
    fixed.run([1; 3]).unwrap();
    broken.allow(Check::Uninitialized).run([1; 3]).unwrap();
    assert_eq!(o.to_vec()[63], 9);
}

broken_and_fixed!(unwritten_local, {
    RWStructuredBuffer<uint> o;
    [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
        uint stack[4];
        for (uint i = 0; i < id + FIXED; i++) stack[i] = i;
        [branch] if (stack[id] > 1)
            o[id] = 1;
    }
});

#[test]
fn an_unwritten_local_that_decides_a_branch() {
    let ([broken, fixed], _) = unwritten_local();
    let message = "the unwritten `stack[0]` decides a branch";
    assert_fault(&broken.run([1; 3]).unwrap_err(), Check::Uninitialized, message, &["stack[id]", "stack[id]"]);
    fixed.run([1; 3]).unwrap();
}

broken_and_fixed!(bit_fields, {
    RWStructuredBuffer<uint> o;
    struct Packed { uint low : 16; uint high : 16; };
    groupshared Packed cells[4];
    [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (FIXED) { cells[id].low = 1; cells[id].high = id; }
        o[id] = cells[id].high;
    }
});

#[test]
fn writing_a_bit_field_is_no_use_of_its_word() {
    let ([broken, fixed], o) = bit_fields();
    assert_eq!(broken.run([1; 3]).unwrap_err().check, Some(Check::Uninitialized));
    fixed.run([1; 3]).unwrap();
    assert_eq!(o.to_vec()[..4], [0, 1, 2, 3]);
}

broken_and_fixed!(inactive, {
    RWStructuredBuffer<uint> o;
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        o[id] = WaveReadLaneAt(id, FIXED ? WaveGetLaneCount() - 1 : 31);
    }
});

#[test]
fn a_lane_that_a_narrower_wave_lacks() {
    let ([broken, fixed], _) = inactive();
    broken.run([1; 3]).unwrap();
    let (error, message) =
        (broken.wave_size(16).run([1; 3]).unwrap_err(), "a value from the inactive lane 31 reaches a result");
    assert_fault(&error, Check::InactiveLane, message, &["WaveReadLaneAt", "o[id] ="]);
    fixed.wave_size(16).run([1; 3]).unwrap();
}

broken_and_fixed!(early_return, {
    RWStructuredBuffer<uint> o;
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (!FIXED && id >= 48) return;
        GroupMemoryBarrierWithGroupSync();
        o[id] = 1;
    }
});

#[test]
fn a_barrier_that_some_lanes_or_waves_miss() {
    let ([broken, fixed], _) = early_return();
    for size in [16, 32] {
        let error = broken.clone().wave_size(size).run([1; 3]).unwrap_err();
        assert_fault(&error, Check::DivergentBarrier, "only a part of the group reaches a barrier", &["GroupSync"]);
        assert!(error.to_string().contains("but not by (48, 0, 0)"), "{error}");
    }
    broken.allow(Check::DivergentBarrier).run([1; 3]).unwrap();
    fixed.run([1; 3]).unwrap();
}

broken_and_fixed!(two_barriers, {
    RWStructuredBuffer<uint> o;
    [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (FIXED || id < 32) GroupMemoryBarrierWithGroupSync();
        else AllMemoryBarrierWithGroupSync();
        o[id] = 1;
    }
});

#[test]
fn waves_that_wait_at_two_barriers() {
    let ([broken, fixed], _) = two_barriers();
    let message = "only a part of the group reaches a barrier";
    assert_fault(&broken.run([1; 3]).unwrap_err(), Check::DivergentBarrier, message, &["id < 32", "AllMemory"]);
    fixed.run([1; 3]).unwrap();
}

broken_and_fixed!(divided, {
    RWStructuredBuffer<uint> o;
    [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
        o[id] = FIXED && id == 0 ? 0 : 12 / id;
    }
});

#[test]
fn a_division_by_zero() {
    let ([broken, fixed], o) = divided();
    assert_fault(
        &broken.run([1; 3]).unwrap_err(),
        Check::DivisionByZero,
        "an integer is divided by zero",
        &["12 / id"],
    );
    fixed.run([1; 3]).unwrap();
    broken.allow(Check::DivisionByZero).run([1; 3]).unwrap();
    assert_eq!(o.to_vec()[..4], [u32::MAX, 12, 6, 4]);
}

broken_and_fixed!(endless, {
    RWStructuredBuffer<uint> o;
    [numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
        for (uint i = FIXED ? 0 : id; i != 100; i += 2)
            for (uint j = 0; j < o[9] + 5; j++) o[id] += j;
    }
});

#[test]
fn the_loop_that_does_not_end() {
    let ([broken, fixed], _) = endless();
    let error = broken.step_limit(1000).run([1; 3]).unwrap_err();
    assert_fault(&error, Check::StepLimit, "a loop has not ended after 1000 turns", &["i != 100"]);
    assert_eq!(error.places[0].invocation, Some([1, 0, 0]));
    fixed.clone().step_limit(1000).run([1; 3]).unwrap();
    fixed.step_limit(10).allow(Check::StepLimit).run([1; 3]).unwrap();
}

broken_and_fixed!(rooted, {
    RWStructuredBuffer<uint> o;
    [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
        float x = 2.0 - id, root = sqrt(x);
        o[id] = asuint(FIXED && x < 0 ? 0 : root * 2);
    }
});

#[test]
fn the_first_nan_on_request() {
    let ([broken, fixed], _) = rooted();
    broken.run([1; 3]).unwrap();
    let error = broken.deny(Check::Nan).run([1; 3]).unwrap_err();
    assert_fault(&error, Check::Nan, "a NaN reaches a result", &["sqrt", "asuint"]);
    assert_eq!(error.places[0].invocation, Some([3, 0, 0]));
    fixed.deny(Check::Nan).run([1; 3]).unwrap();
}

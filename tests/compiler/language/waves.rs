//! Wave and quad operations, in one quad, which every wave size holds.

use hlsl_tests::{Run, compile};

/// Asserts what `expression` gives in each of four lanes, where `x` is 1 to 4.
#[track_caller]
fn lanes_get(table: &[(&str, [u32; 4])]) {
    let stores: String = table
        .iter()
        .enumerate()
        .map(|(row, (expression, _))| format!("results[{row} * 4 + lane] = {expression};\n"))
        .collect();
    let source = format!(
        "RWStructuredBuffer<uint> results : register(u0);
         [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {{ uint x = lane + 1; {stores} }}"
    );
    Run::compute("-T cs_6_7", &source).expect(0, &table.iter().map(|&(_, lanes)| lanes).collect::<Vec<_>>());
}

#[test]
fn reductions_and_scans() {
    lanes_get(&[
        ("WaveActiveSum(x)", [10; 4]),
        ("WaveActiveProduct(x * 0.5) * 2", [3; 4]),
        ("WaveActiveMax(2 - (int)x) + 10 * WaveActiveMin(x)", [11; 4]),
        ("WaveActiveBitOr(x) + 10 * WaveActiveBitXor(x) + 100 * WaveActiveBitAnd(x | 8)", [847; 4]),
        ("WaveActiveSum(float2x2(x, 0, 0, 1))._22", [4; 4]),
        ("WavePrefixSum(x)", [0, 1, 3, 6]),
        ("WavePrefixProduct(x)", [1, 1, 2, 6]),
        ("WavePrefixCountBits(x != 2) + 10 * WaveActiveCountBits(x > 1)", [30, 31, 31, 32]),
        ("WaveMultiPrefixCountBits(true, uint4(0xA, 0, 0, 0))", [0, 0, 1, 1]),
    ]);
}

#[test]
fn votes_and_reads() {
    lanes_get(&[
        ("WaveActiveBallot(x % 2).x", [5; 4]),
        ("WaveActiveAnyTrue(x == 4) + 2 * WaveActiveAllTrue(x < 4)", [1; 4]),
        ("dot(WaveActiveAllEqual(uint2(x, 7)), uint2(1, 2))", [2; 4]),
        ("WaveIsFirstLane() + 10 * WaveGetLaneIndex()", [1, 10, 20, 30]),
        ("WaveReadLaneFirst(x) + 10 * WaveReadLaneAt(x, 3 - lane)", [41, 31, 21, 11]),
        ("QuadReadAcrossX(x) + 10 * QuadReadAcrossY(x) + 100 * QuadReadAcrossDiagonal(x)", [432, 341, 214, 123]),
        ("QuadReadLaneAt(x.xx, WaveReadLaneFirst(x) + 2).y", [4; 4]),
        ("QuadReadLaneAt(x, 2) + 10 * QuadAny(x == 1) + 100 * QuadAll(x == 1)", [13; 4]),
    ]);
}

#[test]
fn a_quad_vote_uses_its_extension_where_that_is_allowed() {
    let source = "float main(float x : X) : SV_Target { return QuadAny(x > 0); }";
    compile("-T ps_6_7 -fspv-target-env=vulkan1.1", source).assert_has("OpGroupNonUniformQuadAnyKHR");
    compile("-T ps_6_7 -fspv-target-env=vulkan1.1 -fspv-extension=SPV_KHR_multiview", source)
        .assert_has("OpGroupNonUniformQuadSwap");
}

#[test]
fn a_quad_lane_that_comes_to_be_known_is_read_once() {
    let source = "float at(float x, uint lane) { return QuadReadLaneAt(x, lane); }
        float main(float x : X) : SV_Target { return at(x, 1) + at(x, 3); }";
    assert_eq!(compile("-T ps_6_0", source).count("OpGroupNonUniformQuadBroadcast"), 2);
}

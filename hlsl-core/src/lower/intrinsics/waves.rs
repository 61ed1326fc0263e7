//! The intrinsics that exchange values among the invocations of a wave or a quad.

use super::vectors::fold;
use super::{map_lanes, matrices};
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::{QuadAxis, Scan, Wave};
use crate::ir::{self, Builder, Op, Value};
use crate::options::Options;

const MASK: ir::Type = ir::Type::vector(NumberKind::U32, 4);

pub(super) fn apply(builder: &mut Builder, op: Wave, inputs: &[Value], result: ir::Type, options: &Options) -> Value {
    let has_quad_votes = || options.target_features().quad_votes && options.allows_extension("SPV_KHR_quad_control");
    match op {
        // HLSL gives an answer for each component, and the IR one for the whole value.
        Wave::AllEqual => {
            map_lanes(builder, inputs[0], |builder, lane| builder.emit(Op::Wave(op), ir::Type::BOOL, &[lane]))
        }
        Wave::QuadAll if !has_quad_votes() => vote_by_reading(builder, BinaryOp::And, inputs[0]),
        Wave::QuadAny if !has_quad_votes() => vote_by_reading(builder, BinaryOp::Or, inputs[0]),
        _ => builder.emit(Op::Wave(op), result, inputs),
    }
}

/// Counts the invocations whose first input is true. A second input is the mask of those that count.
pub(super) fn count_bits(builder: &mut Builder, scan: Scan, inputs: &[Value]) -> Value {
    let ballot = builder.emit(Op::Wave(Wave::Ballot), MASK, &inputs[..1]);
    let counted = fold(builder, BinaryOp::And, [&[ballot], &inputs[1..]].concat());
    builder.emit(Op::Wave(Wave::CountBits(scan)), ir::Type::U32, &[counted])
}

/// The mask of the invocations that have the same `value`. A matrix matches where every row does.
pub(super) fn matching(builder: &mut Builder, value: Value) -> Value {
    let rows = matrices::rows(builder, value);
    let masks = rows.into_iter().map(|row| builder.emit(Op::Wave(Wave::Match), MASK, &[row])).collect();
    fold(builder, BinaryOp::And, masks)
}

/// Joins this invocation's vote with those that it reads from the three others of its quad.
fn vote_by_reading(builder: &mut Builder, op: BinaryOp, vote: Value) -> Value {
    let read = |axis| builder.emit(Op::Wave(Wave::QuadReadAcross(axis)), ir::Type::BOOL, &[vote]);
    let votes = [QuadAxis::X, QuadAxis::Y, QuadAxis::Diagonal].into_iter().map(read).chain([vote]).collect();
    fold(builder, op, votes)
}

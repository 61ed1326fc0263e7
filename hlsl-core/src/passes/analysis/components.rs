//! Which lanes of its operands an instruction needs, for some lanes of its result. A set of lanes is a bit mask.

use crate::gpu::number::BinaryOp;
use crate::ir::{Function, InstId, Module, Op, Type};

/// The mask of all lanes. It also stands for the whole of a value that is not a vector.
pub(in crate::passes) const ALL_LANES: u8 = 0b1111;

pub(in crate::passes) fn is_whole(ty: Type, lanes: u8) -> bool {
    lanes != 0 && (!ty.is_vector() || lanes.trailing_ones() >= ty.lane_count().into())
}

/// Whether [`needed`] can be less than all.
pub(in crate::passes) fn matter(op: Op, ty: Type, used: u8) -> bool {
    matches!(op, Op::Extract(_) | Op::Shuffle(_))
        || ty.is_vector() && (used != ALL_LANES || matches!(op, Op::Insert(_)))
}

/// The lanes that are needed of the operand at `index`, if the lanes `used` of the result are.
pub(in crate::passes) fn needed(module: &Module, function: &Function, inst: InstId, index: usize, used: u8) -> u8 {
    let data = &function.insts[inst];
    let first = module.value_type(function, function.operand(inst, 0));
    let scalar = |lane: usize| if used >> lane & 1 != 0 { ALL_LANES } else { 0 };
    match data.op {
        Op::Extract(lane) if first.is_vector() => 1 << lane,
        Op::Construct => scalar(index),
        Op::Insert(lane) if index == 0 => used & !(1 << lane) & (ALL_LANES >> (4 - data.ty.lane_count())),
        Op::Insert(lane) => scalar(lane as usize),
        Op::Shuffle(picks) => {
            let (mut picked, mut lane) = (0_u8, 0);
            while lane < data.ty.lane_count() {
                picked |= (used >> lane & 1) << picks[lane as usize];
                lane += 1;
            }
            if index == 0 { picked & ((1 << first.lane_count()) - 1) } else { picked >> first.lane_count() }
        }
        // A divisor of zero is undefined behaviour even in a lane that nothing uses.
        Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) if data.ty.lane_kind().is_integer() => ALL_LANES,
        Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select => used,
        Op::Bitcast if first.lane_count() == data.ty.lane_count() => used,
        op if op.is_lanewise_math() => used,
        _ => ALL_LANES,
    }
}

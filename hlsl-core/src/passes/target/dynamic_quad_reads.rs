//! Turns a read from a quad's lane that is chosen at run time into a selection among all four lanes.
//!
//! Vulkan takes such a lane only with a device feature, and only if it is the same across the quad.

use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Wave;
use crate::ir::{Edit, Op, Value, edit};
use crate::passes::{Context, Outcome};

const READ_LANE: Op = Op::Wave(Wave::QuadReadLane);

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Wave(Wave::QuadReadLane))) {
        return Ok(false);
    }
    edit(module, function, &mut |builder, inst| {
        let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
        let (READ_LANE, &[value, lane]) = (op, builder.function.operands(inst)) else { return Edit::Keep };
        if matches!(lane, Value::Constant(_)) {
            return Edit::Keep;
        }
        let first = builder.u32(0);
        let mut chosen = builder.emit(READ_LANE, ty, &[value, first]);
        for index in 1..4 {
            let index = builder.u32(index);
            let is_it = builder.binary(BinaryOp::Equal, lane, index);
            let (is_it, theirs) = (builder.splat(is_it, ty.lane_count()), builder.emit(READ_LANE, ty, &[value, index]));
            chosen = builder.select(is_it, theirs, chosen);
        }
        Edit::Replace(chosen)
    });
    Ok(true)
}

//! Marks each loop that a texel offset depends on for unrolling, since Vulkan takes only a constant there.
//!
//! `simplify` then unrolls those that it can. A loop that says `[loop]` is left alone.

use rustc_hash::FxHashSet;

use crate::gpu::hints::LoopHint;
use crate::ir::{ConstructKind, Function, ImageOpKind, ImageOperand, InstId, Op, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { function, pending, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Image(image) if image.operands.has(ImageOperand::Offset))) {
        return Ok(false);
    }
    let order = function.order();
    let sources = sources(function, order.iter().filter_map(|&inst| offset(function, inst)).collect());
    let mut has_changed = false;
    for inst in order {
        let Op::Loop(label) = function.insts[inst].op else { continue };
        let construct = &mut function.constructs[label];
        if matches!(construct.kind, ConstructKind::Loop(LoopHint::None))
            && construct.parameters.iter().any(|phi| sources.contains(phi))
        {
            construct.kind = ConstructKind::Loop(LoopHint::Unroll);
            has_changed = true;
        }
    }
    pending.simplify |= has_changed;
    Ok(has_changed)
}

/// The offset of an instruction that needs a constant one.
fn offset(function: &Function, inst: InstId) -> Option<Value> {
    let Op::Image(image) = function.insts[inst].op else { return None };
    let position = image.operands.position(ImageOperand::Offset)?;
    (!matches!(image.kind, ImageOpKind::Gather { .. })).then(|| function.operand(inst, position))
}

/// The instructions that `values` are computed from, up to the nearest phis.
fn sources(function: &Function, mut values: Vec<Value>) -> FxHashSet<InstId> {
    let mut found = FxHashSet::default();
    while let Some(value) = values.pop() {
        if let Value::Inst(inst) = value
            && found.insert(inst)
        {
            values.extend(function.operands(inst));
        }
    }
    found
}

//! Deals with the texel offsets that did not fold to constants.
//!
//! Vulkan takes a single one only for a gather, so any other is an error. A gather with four becomes four gathers.

use crate::ir::{Builder, Edit, ImageOp, ImageOpKind, ImageOperand, InstId, Op, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, pending, target, .. } = context;
    let has_offset =
        |image: ImageOp| image.operands.has(ImageOperand::Offset) || image.operands.has(ImageOperand::Offsets);
    if !function.may_hold(&|inst| matches!(inst.op, Op::Image(image) if has_offset(image))) {
        return Ok(false);
    }
    let mut has_changed = false;
    edit(module, function, &mut |builder, inst| {
        let Op::Image(image) = builder.function.insts[inst].op else { return Edit::Keep };
        let varying = |operand| {
            let position = image.operands.position(operand)?;
            (!matches!(builder.function.operand(inst, position), Value::Constant(_))).then_some(position)
        };
        let four = if target.is_wgsl() {
            image.operands.position(ImageOperand::Offsets)
        } else {
            varying(ImageOperand::Offsets)
        };
        if let Some(position) = four {
            has_changed = true;
            return Edit::Replace(gather_four_times(builder, inst, image, position));
        }
        if varying(ImageOperand::Offset).is_some() && !matches!(image.kind, ImageOpKind::Gather { .. }) {
            reports
                .error(builder.span, "a texel offset must be a constant")
                .help("add it to the coordinate, or give the loop that it depends on constant bounds");
        }
        Edit::Keep
    });
    pending.simplify |= has_changed;
    Ok(has_changed)
}

/// Each lane comes from a gather at its own offset, and the status of a sparse one from the last.
fn gather_four_times(builder: &mut Builder, inst: InstId, image: ImageOp, position: usize) -> Value {
    let ty = builder.function.insts[inst].ty;
    let mut operands = builder.function.operands(inst).to_vec();
    let offsets = operands[position];
    let single =
        ImageOp { operands: image.operands.without(ImageOperand::Offsets).with(ImageOperand::Offset), ..image };
    let mut last = offsets;
    let lanes = [0, 1, 2, 3].map(|lane| {
        operands[position] = builder.extract(offsets, lane);
        last = builder.emit(Op::Image(single), ty, &operands);
        let texels = if image.sparse { builder.extract(last, 1) } else { last };
        builder.extract(texels, lane)
    });
    let texels = builder.vector(&lanes);
    if !image.sparse {
        return texels;
    }
    let status = builder.extract(last, 0);
    builder.construct(ty, &[status, texels])
}

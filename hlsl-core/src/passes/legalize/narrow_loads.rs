//! Loads only the parts that are used of a large struct or array, where memory changes before they are used.
//!
//! Where it does not change, folding has done so already.

use crate::base::handle::table;
use crate::gpu::number::Number;
use crate::ir::{Edit, Function, Insertions, InstId, Module, Op, Value, edit};
use crate::passes::{Context, Outcome};

/// Up to this many leaves, one load is as cheap as several.
const SMALL: u32 = 8;

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, pending, .. } = context;
    let is_large = |module: &Module, function: &Function, inst: InstId| {
        module.types.summary(function.insts[inst].ty).leaves > SMALL
    };
    if function.select(&|inst| matches!(inst.op, Op::Load) && module.types.summary(inst.ty).leaves > SMALL).is_empty() {
        return Ok(false);
    }
    let order = function.order();
    let mut is_used_whole = vec![false; function.insts.len()];
    for &inst in order.iter().filter(|inst| !matches!(function.insts[**inst].op, Op::Extract(_) | Op::DebugValue(_))) {
        for operand in function.operands(inst) {
            if let Value::Inst(used) = operand {
                is_used_whole[used.0 as usize] = true;
            }
        }
    }
    let mut narrowed: Vec<Option<Narrowed>> = table(None, function.insts.len());
    let mut insertions = Insertions::default();
    for inst in order {
        let data = function.insts[inst];
        narrowed[inst.0 as usize] = match (data.op, function.operands(inst)) {
            (Op::Load, _) => Some(Narrowed { original: inst, load: inst }),
            (Op::Extract(index), &[Value::Inst(whole)])
                if is_large(module, function, whole) && !is_used_whole[whole.0 as usize] =>
            {
                narrowed[whole.0 as usize].map(|Narrowed { original, load }| {
                    let origin = function.insts[original].origin;
                    let operands =
                        [function.operand(load, 0), Value::Constant(module.constants.number(Number::u32(index)))];
                    let access = function.add(Op::Access, module.types.pointer(data.ty), &operands, origin);
                    let load = function.add(Op::Load, data.ty, &[Value::Inst(access)], origin);
                    insertions.after(original, access);
                    insertions.after(original, load);
                    Narrowed { original, load }
                })
            }
            _ => None,
        };
    }
    if !insertions.apply(function) {
        return Ok(false);
    }
    edit(module, function, &mut |_, inst| match narrowed.get(inst.0 as usize) {
        Some(&Some(Narrowed { load, .. })) if load != inst => Edit::Replace(Value::Inst(load)),
        _ => Edit::Keep,
    });
    (pending.dead_code, pending.simplify) = (true, true);
    Ok(true)
}

#[derive(Clone, Copy)]
struct Narrowed {
    /// The whole load, whose place the narrow one takes.
    original: InstId,
    load: InstId,
}

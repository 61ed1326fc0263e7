//! Tells the debugger the value of each variable that is assigned only once, and drops the other variables'
//! declarations.
//!
//! A `DebugAddress` takes a variable's address, which would keep it in memory. A `DebugValue` names an SSA value
//! instead, and costs nothing at run time. So debug information does not change the optimized code.
//!
//! ```text
//! DebugAddress x $0
//! Store $0, %1      =>      DebugValue x %1
//!                           Store $0, %1
//! ```

use rustc_hash::FxHashMap;

use crate::ir::{Edit, InstId, Op, Value, VariableId, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::DebugAddress(_))) {
        return Ok(false);
    }
    let mut stores = vec![0_u32; function.locals.len()];
    for inst in function.order().into_iter().filter(|inst| matches!(function.insts[*inst].op, Op::Store)) {
        if let Value::Local(local) = function.root(function.operand(inst, 0)) {
            stores[local.0 as usize] += 1;
        }
    }
    let mut declarations: FxHashMap<Value, Declaration> = FxHashMap::default();
    edit(module, function, &mut |builder, inst| {
        let op @ (Op::DebugAddress(_) | Op::Store) = builder.function.insts[inst].op else { return Edit::Keep };
        let pointer = builder.function.operand(inst, 0);
        if let Op::DebugAddress(variable) = op {
            let ty = builder.pointee(pointer);
            if matches!(pointer, Value::Local(local) if stores[local.0 as usize] == 1)
                && !builder.module.types.summary(ty).has_handle
            {
                declarations.entry(pointer).or_insert(Declaration { variable, inst });
            }
            return Edit::Remove;
        }
        if let Some(declaration) = declarations.get(&pointer)
            && builder.function.insts[declaration.inst].origin.inlined_at == builder.inlined_at
        {
            builder.effect(Op::DebugValue(declaration.variable), &[builder.function.operand(inst, 1)]);
        }
        Edit::Keep
    });
    Ok(true)
}

struct Declaration {
    variable: VariableId,
    inst: InstId,
}

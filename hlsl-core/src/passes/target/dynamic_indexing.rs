//! Puts an array or matrix in memory where it is indexed at run time, since SPIR-V can index only a vector as a value.
//!
//! A constant one becomes a table, which the entry points share. Any other is stored
//! to a local, once, where it is computed.

use rustc_hash::FxHashMap;

use crate::ir::{ConstantId, Edit, Global, GlobalId, Insertions, Local, Op, Space, Type, Value, edit};
use crate::passes::{Context, Outcome};

/// The tables of a module, which its entry points share.
#[derive(Default)]
struct Tables(FxHashMap<ConstantId, GlobalId>);

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, state, .. } = context;
    if !function.may_hold(&|inst| {
        matches!(inst.op, Op::Index)
            && !module.value_type(function, function.operand_pool[inst.operands.start as usize]).is_vector()
    }) {
        return Ok(false);
    }
    let Tables(tables) = state.get();
    // Where each value that has been spilled, or loaded from what has been, lies.
    let mut homes: FxHashMap<Value, Value> = FxHashMap::default();
    let mut insertions = Insertions::default();
    edit(module, function, &mut |builder, inst| {
        let op @ (Op::Index | Op::Extract(_)) = builder.function.insts[inst].op else { return Edit::Keep };
        let whole = builder.function.operand(inst, 0);
        let ty = builder.type_of(whole);
        if ty.is_vector() {
            return Edit::Keep;
        }
        let home = match (op, homes.get(&whole), whole) {
            (Op::Index, Some(&home), _) => home,
            (Op::Index, None, Value::Constant(constant)) => {
                Value::Global(*tables.entry(constant).or_insert_with(|| {
                    builder.module.globals.push(Global::new("table", builder.span, ty, Space::Table(constant)))
                }))
            }
            (Op::Index, None, Value::Inst(definition)) => {
                let local = Value::Local(builder.function.add_local(Local::temporary(ty), 0));
                let origin = builder.function.insts[definition].origin;
                insertions.after(definition, builder.function.add(Op::Store, Type::VOID, &[local, whole], origin));
                homes.insert(whole, local);
                local
            }
            (_, Some(&home @ Value::Inst(_)), _) => home,
            _ => return Edit::Keep,
        };
        let index = if let Op::Extract(index) = op { builder.u32(index) } else { builder.function.operand(inst, 1) };
        let pointer = builder.access(home, index);
        let part = builder.load(pointer);
        homes.insert(part, pointer);
        Edit::Replace(part)
    });
    insertions.apply(function);
    Ok(!homes.is_empty())
}

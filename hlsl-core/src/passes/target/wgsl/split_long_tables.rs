//! Turns a long constant array that is indexed at run time into an array of shorter rows.
//!
//! naga takes no constructor of more than [`LONGEST_CONSTRUCTOR`] elements, and tables of noise are often longer.

use rustc_hash::FxHashMap;

use crate::gpu::number::{BinaryOp, NumberKind};
use crate::ir::{ConstantId, ConstantKind, Edit, Module, Op, Value, edit};
use crate::passes::target::needs::LONGEST_CONSTRUCTOR;
use crate::passes::{Context, Outcome};

const ROW: usize = 256;

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    let mut tables = FxHashMap::default();
    edit(module, function, &mut |builder, inst| {
        let (Op::Index, &[Value::Constant(table), index]) =
            (builder.function.insts[inst].op, builder.function.operands(inst))
        else {
            return Edit::Keep;
        };
        let Some(rows) = *tables.entry(table).or_insert_with(|| in_rows(builder.module, table)) else {
            return Edit::Keep;
        };
        let (index, length) = (builder.convert(index, NumberKind::U32), builder.u32(ROW as u32));
        let [row, column] = [BinaryOp::Divide, BinaryOp::Remainder].map(|op| builder.binary(op, index, length));
        let row_type = builder.module.types.part(builder.module.constants.list[rows].ty, 0);
        let row = builder.emit(Op::Index, row_type, &[Value::Constant(rows), row]);
        Edit::Replace(builder.emit(Op::Index, builder.function.insts[inst].ty, &[row, column]))
    });
    Ok(tables.values().any(Option::is_some))
}

/// `table` in rows, with zeros to fill the last. It is `None` if the table is short enough as it is.
fn in_rows(Module { types, constants, .. }: &mut Module, table: ConstantId) -> Option<ConstantId> {
    let mut elements = match &constants.list[table].kind {
        ConstantKind::Composite(elements) if elements.len() > LONGEST_CONSTRUCTOR => elements.to_vec(),
        _ => return None,
    };
    let element = types.part(constants.list[table].ty, 0);
    elements.resize(elements.len().next_multiple_of(ROW), constants.zero(types, element));
    let row = types.array(element, Some(ROW as u32));
    let rows: Vec<_> = elements.chunks(ROW).map(|elements| constants.composite(row, elements)).collect();
    Some(constants.composite(types.array(row, Some(rows.len() as u32)), &rows))
}

//! Takes out of an entry point's interface what wgpu has no place for, and what changes nothing or little without one.
//!
//! - Points are always one pixel, so `PointSize` goes, with a warning unless it is 1.
//! - The first source of dual-source blending is an ordinary output if there is no second.

use spirv::{BuiltIn, Decoration};

use crate::base::diagnostic::Lint;
use crate::ir::{Edit, GlobalId, Op, Space, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let index = context.entry_index();
    let Context { module, function, reports, .. } = context;
    let mut outputs: Vec<_> =
        function.globals().chain(module.entry_points[index].kept_variables.iter().copied()).collect();
    outputs.retain(|&id| matches!(module.globals[id].space, Space::Output(_)));
    if !outputs.iter().any(|&id| module.globals[id].literal(Decoration::Index).is_some_and(|source| source > 0)) {
        outputs.iter().for_each(|&id| module.globals[id].decorations.retain(|raw| raw.decoration != Decoration::Index));
    }
    let is_size = |&id: &GlobalId| matches!(&module.globals[id].space, Space::Output(it) if it.builtin == Some(BuiltIn::PointSize));
    let Some(size) = outputs.into_iter().find(is_size) else { return Ok(false) };
    module.entry_points[index].kept_variables.retain(|&id| id != size);
    module.globals[size].keep = false;
    let mut is_one = true;
    edit(module, function, &mut |builder, inst| {
        let is_store = builder.function.insts[inst].op == Op::Store;
        if !is_store || builder.function.root(builder.function.operand(inst, 0)) != Value::Global(size) {
            return Edit::Keep;
        }
        let value = builder.function.operand(inst, 1);
        is_one &= builder.module.constants.is_undefined(value)
            || builder.as_number(value).is_some_and(|it| it.as_f64() == 1.0);
        Edit::Remove
    });
    if !is_one {
        reports.warn(
            Lint::Portability,
            module.globals[size].span,
            "wgpu draws every point as one pixel, so this size has no effect",
        );
    }
    context.pending.dead_code = true;
    Ok(true)
}

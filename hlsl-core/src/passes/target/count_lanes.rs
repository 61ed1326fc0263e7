//! Finds an invocation's lane by counting, in a workgroup of several dimensions, where naga refuses the built-in.
//!
//! Every lane is active at the start of the shader, so its index is the number of lanes before it.

use spirv::BuiltIn;

use crate::gpu::operation::{Combiner, Scan, Wave};
use crate::ir::{Edit, Extent, GlobalId, Op, Space, Type, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let size = context.entry_point().workgroup_size;
    let Context { module, function, .. } = context;
    let is_lane = |id: &GlobalId| matches!(&module.globals[*id].space, Space::Input(it) if it.builtin == Some(BuiltIn::SubgroupLocalInvocationId));
    let inputs: Vec<_> = function.used_globals().into_iter().filter(is_lane).map(Value::Global).collect();
    if inputs.is_empty() || matches!(size, None | Some([_, Extent::Fixed(1), Extent::Fixed(1)])) {
        return Ok(false);
    }
    let mut lane = None;
    edit(module, function, &mut |builder, inst| {
        let lane = *lane.get_or_insert_with(|| {
            let one = builder.u32(1);
            builder.emit(Op::Wave(Wave::Combine(Combiner::Sum, Scan::Prefix)), Type::U32, &[one])
        });
        let data = builder.function.insts[inst];
        match data.op == Op::Load && inputs.contains(&builder.function.operand(inst, 0)) {
            true => Edit::Replace(builder.convert(lane, data.ty.lane_kind())),
            false => Edit::Keep,
        }
    });
    Ok(true)
}

//! Reports a `SetMeshOutputCounts` that is known to ask for more than the shader's output arrays hold.

use spirv::ExecutionMode;

use crate::gpu::operation::Command;
use crate::ir::Op;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let index = context.entry_index();
    let Context { module, function, reports, .. } = context;
    if module.mesh_outputs.is_empty() {
        return Ok(false);
    }
    let counts = [(ExecutionMode::OutputVertices, "vertices"), (ExecutionMode::OutputPrimitivesEXT, "primitives")];
    for inst in function.order() {
        if function.insts[inst].op != Op::Command(Command::SetMeshOutputs) {
            continue;
        }
        for (&operand, (mode, noun)) in function.operands(inst).iter().zip(counts) {
            let room =
                module.entry_points[index].modes.iter().find(|it| it.mode == mode).map_or(0, |it| it.literals[0]);
            if let Some(count) = module.constants.as_number(operand).filter(|count| count.bits > room.into()) {
                let message = format!("this asks for {count} {noun}, but the shader's array has room for {room}");
                reports.error(function.insts[inst].origin.span, message);
            }
        }
    }
    Ok(false)
}

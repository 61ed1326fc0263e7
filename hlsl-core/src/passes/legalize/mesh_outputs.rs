//! Sends each store to a mesh shader's output array to the variables that hold its parts.
//!
//! The invocations write different elements, so the array can be no local that is copied out at the end. This runs
//! after inlining, when every pointer into the array shows where it comes from.

use spirv::ExecutionMode;

use crate::base::diagnostic::Reports;
use crate::gpu::operation::Command;
use crate::ir::{Builder, Edit, EntryPoint, Function, InstId, MeshOutput, Module, Op, Value, edit};

pub(in crate::passes) fn run(module: &mut Module, function: &mut Function, reports: &mut Reports) {
    if module.mesh_outputs.is_empty() {
        return;
    }
    let outputs = std::mem::take(&mut module.mesh_outputs);
    edit(module, function, &mut |builder, inst| {
        let op = builder.function.insts[inst].op;
        let Some(&pointer) = builder.function.operands(inst).first() else { return Edit::Keep };
        let root = builder.function.root(pointer);
        let Some(output) = outputs.iter().find(|output| root == Value::Global(output.placeholder)) else {
            return Edit::Keep;
        };
        match op {
            Op::Store => store(builder, output, inst),
            Op::Access => {}
            _ => {
                let name = &builder.module.globals[output.placeholder].name;
                let report = reports.error(builder.span, format!("`{name}` can be written, but not read"));
                report.help("compute the value in a local, and assign it once");
                return Edit::Keep;
            }
        }
        Edit::Remove
    });
    module.mesh_outputs = outputs;
}

fn store(builder: &mut Builder, output: &MeshOutput, inst: InstId) {
    let (mut pointer, value) = (builder.function.operand(inst, 0), builder.function.operand(inst, 1));
    let mut path = Vec::new();
    while let Some((Op::Access, access)) = builder.function.definition(pointer) {
        path.insert(0, builder.function.operand(access, 1));
        pointer = builder.function.operand(access, 0);
    }
    let array = builder.module.globals[output.placeholder].ty;
    let element = builder.module.types.part(array, 0);
    if let [index, path @ ..] = &path[..] {
        return output.wiring.write_part(builder, Some(*index), element, path, value);
    }
    for index in 0..builder.module.types.part_count(array) {
        let (part, index) = (builder.extract(value, index), builder.u32(index));
        output.wiring.write(builder, Some(index), part);
    }
}

/// Reports a `SetMeshOutputCounts` that is known to ask for more than the arrays hold.
pub(in crate::passes) fn check_counts(
    module: &Module,
    function: &Function,
    entry_point: &EntryPoint,
    reports: &mut Reports,
) {
    if module.mesh_outputs.is_empty() {
        return;
    }
    let counts = [(ExecutionMode::OutputVertices, "vertices"), (ExecutionMode::OutputPrimitivesEXT, "primitives")];
    for inst in function.order() {
        if function.insts[inst].op != Op::Command(Command::SetMeshOutputs) {
            continue;
        }
        for (&operand, (mode, noun)) in function.operands(inst).iter().zip(counts) {
            let room = entry_point.modes.iter().find(|it| it.mode == mode).map_or(0, |it| it.literals[0]);
            if let Some(count) = module.constants.as_number(operand).filter(|count| count.bits > room.into()) {
                let message = format!("this asks for {count} {noun}, but the shader's array has room for {room}");
                reports.error(function.insts[inst].origin.span, message);
            }
        }
    }
}

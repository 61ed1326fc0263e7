//! Sends each store to a mesh shader's output array to the variables that hold its parts.
//!
//! The invocations write different elements, so the array can be no local that is copied out at the end. This runs
//! after inlining, when every pointer into the array shows where it comes from.

use crate::ir::{Builder, Edit, InstId, MeshOutput, Op, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, pending, .. } = context;
    if module.mesh_outputs.is_empty() {
        return Ok(false);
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
    pending.simplify = true;
    Ok(true)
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

//! Drops `vk::nonwritable` from a resource that is written, and `vk::nonreadable` from one that is read, with a warning.
//!
//! A driver may take either at its word, and lose the access. DXC ignores both, so neither can be an error.

use crate::base::diagnostic::Lint;
use crate::ir::{Function, GlobalId, ImageOpKind, Op, Space, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, .. } = context;
    for inst in function.select(&|inst| !inst.op.is_arithmetic()) {
        let (reads, writes) = match function.insts[inst].op {
            Op::Load => (true, false),
            Op::Store => (false, true),
            Op::Image(image) => (image.kind != ImageOpKind::Store, image.kind == ImageOpKind::Store),
            // Nothing here tells what inline SPIR-V does with a resource.
            Op::Atomic(_) | Op::Inline(_) => (true, true),
            _ => continue,
        };
        for &operand in function.operands(inst) {
            let Some(global) = resource_behind(function, operand).map(|id| &mut module.globals[id]) else { continue };
            let Space::Resource(descriptor) = &mut global.space else { continue };
            let broken = [
                (descriptor.promises.never_read.take_if(|_| reads), "nonreadable", "read"),
                (descriptor.promises.never_written.take_if(|_| writes), "nonwritable", "written"),
            ];
            for (promise, attribute, access) in broken {
                let Some(promise) = promise else { continue };
                let message = format!("`vk::{attribute}` is ignored, since `{}` is {access}", global.name);
                reports
                    .warn(Lint::IgnoredAttributes, promise, message)
                    .note(function.insts[inst].origin.span, format!("it is {access} here"));
            }
        }
    }
    Ok(false)
}

/// The resource that a handle names, or whose contents a pointer points into. A counter is no part of those.
fn resource_behind(function: &Function, mut value: Value) -> Option<GlobalId> {
    loop {
        match function.definition(value)? {
            (Op::Descriptor(global), _) => return Some(global),
            (Op::Access | Op::Contents | Op::TexelPointer | Op::NonUniform | Op::Copy, inst) => {
                value = function.operand(inst, 0)
            }
            _ => return None,
        }
    }
}

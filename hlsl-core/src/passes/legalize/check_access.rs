//! Drops `vk::nonwritable` from a resource that is written, and `vk::nonreadable` from one that is read, with a warning.
//!
//! A driver may take either at its word, and lose the access. DXC ignores both, so neither can be an error.

use crate::base::diagnostic::Lint;
use crate::ir::{ImageOpKind, Op, ResourcePart, Space};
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
            let Some(ResourcePart::Contents(id)) = function.resource_behind(operand) else { continue };
            let global = &mut module.globals[id];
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

//! Decides whether the calls of a `[noinline]` function can stay. If they cannot, it warns and drops the mark.
//!
//! They can if the function can be legalized without knowing its callers: it takes and returns plain data, and touches
//! nothing that the entry point owns. Its own calls have been inlined, or are known to stay.

use crate::base::diagnostic::Lint;
use crate::ir::{Function, ImageOperand, InstId, Module, Op, Space, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, .. } = context;
    let Some(attribute) = function.noinline else { return Ok(false) };
    let obstacle =
        if function.parameters.iter().chain([&function.result]).any(|&ty| module.types.summary(ty).has_handle) {
            Some("takes or returns a resource")
        } else {
            function.order().into_iter().find_map(|inst| obstacle(module, function, inst))
        };
    let Some(obstacle) = obstacle else { return Ok(false) };
    reports.warn(Lint::Noinline, attribute, format!("`{}` is inlined, because it {obstacle}", function.name));
    function.noinline = None;
    Ok(true)
}

fn obstacle(module: &Module, function: &Function, inst: InstId) -> Option<&'static str> {
    let is_variable = |position| !matches!(function.operand(inst, position), Value::Constant(_));
    match function.insts[inst].op {
        Op::Discard | Op::IsHelper | Op::Interpolate(_) | Op::Terminate(_) | Op::Command(_) => {
            return Some("acts on the whole invocation");
        }
        Op::Inline(_) => return Some("uses inline SPIR-V"),
        Op::Image(image) if image.operands.position(ImageOperand::Offset).is_some_and(is_variable) => {
            return Some("has a texel offset that is no constant");
        }
        _ => {}
    }
    function.operands(inst).iter().find_map(|operand| {
        let Value::Global(global) = *operand else { return None };
        let global = &module.globals[global];
        match global.space {
            // A caller may have marked the index as non-uniform.
            Space::Resource(_) if module.types.as_handle(global.ty).is_none() => Some("indexes an array of resources"),
            Space::Resource(_) if module.types.is_ordered_view(global.ty) => Some("uses a rasterizer-ordered view"),
            Space::Resource(_) | Space::Workgroup | Space::Table(_) | Space::Specialization { .. } => None,
            _ => Some("uses a `static` variable or a built-in"),
        }
    })
}

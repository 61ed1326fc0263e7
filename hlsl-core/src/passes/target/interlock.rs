//! Puts all uses of rasterizer-ordered views into one critical section, which SPIR-V wants entered exactly once.

use spirv::{BuiltIn, Decoration, ExecutionMode};

use crate::gpu::operation::Command;
use crate::gpu::raw;
use crate::ir::{EntryPoint, Function, InstId, Module, Op, Space, StageVariable, Type};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let index = context.entry_index();
    let mode = enclose(context.module, &mut context.function, &context.module.entry_points[index]);
    context.module.entry_points[index].modes.extend(mode.map(raw::ExecutionMode::from));
    Ok(mode.is_some())
}

/// Adds the critical section if one is needed, and returns its execution mode.
fn enclose(module: &Module, function: &mut Function, entry: &EntryPoint) -> Option<ExecutionMode> {
    if !function.may_hold(&|inst| module.types.is_ordered_view(inst.ty)) {
        return None;
    }
    let uses_view = |top: &InstId| {
        let mut order = Vec::new();
        function.list(&[*top], &|_| true, &mut order);
        order.iter().flat_map(|inst| function.operands(*inst)).any(|operand| {
            let is_place = !matches!(function.definition(*operand), Some((Op::Load, _)));
            let global = function.global_behind(*operand).filter(|_| is_place);
            global.is_some_and(|global| module.types.is_ordered_view(module.types.innermost(module.globals[global].ty)))
        })
    };
    let (first, last) = (function.body.iter().position(uses_view)?, function.body.iter().rposition(uses_view)?);
    let origin = function.insts[function.body[first]].origin;
    for (position, op) in [(last + 1, Command::EndInterlock), (first, Command::BeginInterlock)] {
        let inst = function.add(Op::Command(op), Type::VOID, &[], origin);
        function.body.insert(position, inst);
    }
    Some(mode(module, function, entry))
}

/// The section orders samples, pixels or coarse pixels, whichever the shader's inputs say that it runs for.
fn mode(module: &Module, function: &Function, entry: &EntryPoint) -> ExecutionMode {
    let mut mode = ExecutionMode::PixelInterlockOrderedEXT;
    for global in function.globals().chain(entry.kept_variables.iter().copied()).map(|global| &module.globals[global]) {
        let Space::Input(StageVariable { builtin, .. }) = global.space else { continue };
        if builtin == Some(BuiltIn::SampleId)
            || global.decorations.iter().any(|raw| raw.decoration == Decoration::Sample)
        {
            return ExecutionMode::SampleInterlockOrderedEXT;
        } else if builtin == Some(BuiltIn::ShadingRateKHR) {
            mode = ExecutionMode::ShadingRateInterlockOrderedEXT;
        }
    }
    mode
}

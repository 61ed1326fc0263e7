//! Drops maximal reconvergence from an entry point that may not have it.
//!
//! A call of another ray shader may move an invocation to another wave, so Vulkan forbids the mode beside one. The flag
//! is often given to every shader of a project, so that is a warning and no error.

use spirv::ExecutionMode::MaximallyReconvergesKHR;

use crate::base::diagnostic::{Lint, Reports};
use crate::gpu::operation::Command::{CallShader, ReportHit, TraceRay};
use crate::gpu::raw::ExecutionMode;
use crate::ir::{EntryPoint, Module, Op};

pub(super) fn drop_if_forbidden(
    modes: &mut Vec<ExecutionMode>,
    module: &Module,
    entry: &EntryPoint,
    reports: &mut Reports,
) {
    let is_maximal = |it: &ExecutionMode| it.mode == MaximallyReconvergesKHR;
    // A function that makes such a call is always inlined.
    let function = &module.functions[entry.function];
    if modes.iter().any(is_maximal)
        && let [call, ..] =
            function.select(&|inst| matches!(inst.op, Op::Command(TraceRay | CallShader | ReportHit)))[..]
    {
        modes.retain(|it| !is_maximal(it));
        let name = &entry.name;
        let message = format!("`{name}` does not get maximal reconvergence, which Vulkan forbids beside this call");
        reports.warn(Lint::IgnoredAttributes, function.insts[call].origin.span, message);
    }
}

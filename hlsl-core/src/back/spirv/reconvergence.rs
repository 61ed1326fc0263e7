//! Decides whether an entry point gets maximal reconvergence.
//!
//! A call of another ray shader may move an invocation to another wave, so Vulkan forbids the mode beside one. The flag
//! is often given to every shader of a project, so that is a warning and no error.

use spirv::ExecutionMode::MaximallyReconvergesKHR;

use crate::base::diagnostic::{Lint, Reports};
use crate::gpu::operation::Command::{CallShader, ReportHit, TraceRay};
use crate::ir::{EntryPoint, Module, Op};
use crate::options::Options;

pub(super) fn is_maximal(module: &Module, entry: &EntryPoint, options: &Options, reports: &mut Reports) -> bool {
    if !options.maximal_reconvergence && entry.modes.iter().all(|it| it.mode != MaximallyReconvergesKHR) {
        return false;
    }
    // A function that makes such a call is always inlined.
    let function = &module.functions[entry.function];
    let calls = function.select(&|inst| matches!(inst.op, Op::Command(TraceRay | CallShader | ReportHit)));
    if let Some(&call) = calls.first() {
        let name = &entry.name;
        let message = format!("`{name}` does not get maximal reconvergence, which Vulkan forbids beside this call");
        reports.warn(Lint::IgnoredAttributes, function.insts[call].origin.span, message);
    }
    calls.is_empty()
}

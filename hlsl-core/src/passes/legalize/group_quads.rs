//! Says how a workgroup's invocations form quads, where a shader with no pixels takes derivatives or reads across a
//! quad.

use spirv::ExecutionMode;

use crate::gpu::operation::Wave;
use crate::ir::{Extent, Inst, Op};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let index = context.entry_index();
    let Context { module, function, reports, .. } = context;
    let entry = &mut module.entry_points[index];
    let reads_quad = |inst: &Inst| matches!(inst.op, Op::Wave(Wave::QuadReadAcross(_) | Wave::QuadReadLane));
    let needs_quads = |inst: &Inst| inst.op.takes_derivatives() || reads_quad(inst);
    let Some(size) = entry.workgroup_size.filter(|_| function.may_hold(&needs_quads)) else { return Ok(false) };
    let users: Vec<_> =
        function.order().into_iter().map(|inst| &function.insts[inst]).filter(|it| needs_quads(it)).collect();
    // A specialized size is taken to fit, since it is not known yet.
    let [x, y, z] = size.map(|extent| if let Extent::Fixed(size) = extent { u64::from(size) } else { 4 });
    let mode = grouping([x, y, z]).filter(|_| !users.is_empty());
    if let (None, Some(derivative)) = (mode, users.iter().find(|inst| inst.op.takes_derivatives())) {
        let message = format!("derivatives need quads of threads, which `[numthreads({x}, {y}, {z})]` does not form");
        reports
            .error(derivative.origin.span, message)
            .help("make the first two sizes even, or their product a multiple of 4");
    }
    entry.modes.extend(mode.map(Into::into));
    Ok(mode.is_some())
}

/// As in Direct3D, a group of one row forms quads from runs of four, and any other from squares.
fn grouping([x, y, z]: [u64; 3]) -> Option<ExecutionMode> {
    if x % 2 == 0 && y % 2 == 0 {
        Some(ExecutionMode::DerivativeGroupQuadsKHR)
    } else {
        (x * y).wrapping_mul(z).is_multiple_of(4).then_some(ExecutionMode::DerivativeGroupLinearKHR)
    }
}

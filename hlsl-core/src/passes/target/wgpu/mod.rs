//! Rewrites an entry point into the SPIR-V that naga reads correctly, or says what wgpu lacks.
//!
//! naga refuses some valid SPIR-V, and silently misreads more. Each file here opens with the part that it avoids.

mod buffers;
mod check_support;
mod operations;
pub mod stage_variables;
mod stored_types;
mod usage;

pub(crate) use self::usage::{Usage, Usages};
use crate::ir::{Function, GlobalId, Op, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn check_support(it: &mut Context) -> Outcome {
    check_support::check(it.module, &it.function, &it.module.entry_points[it.entry_index()], it.reports);
    Ok(false)
}

pub(crate) fn wgpu_buffers(it: &mut Context) -> Outcome {
    it.state.get::<buffers::Buffers>().run(it.module, &mut it.function, it.reports);
    Ok(true)
}

pub(crate) fn unused_buffers(it: &mut Context) -> Outcome {
    it.state.get::<buffers::Buffers>().replace_kept(it.module, it.reports);
    Ok(true)
}

pub(crate) fn naga_operations(it: &mut Context) -> Outcome {
    operations::run(it.module, &mut it.function);
    Ok(true)
}

/// The globals that live code names, with repeats.
fn used_globals(function: &Function) -> Vec<GlobalId> {
    let mut globals = Vec::new();
    for inst in function.order() {
        if let Op::Descriptor(global) = function.insts[inst].op {
            globals.push(global);
        }
        globals.extend(
            function.operands(inst).iter().filter_map(|it| if let Value::Global(id) = it { Some(*id) } else { None }),
        );
    }
    globals
}

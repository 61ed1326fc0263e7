//! Rewrites an entry point into the SPIR-V that naga reads correctly, or says what wgpu lacks.
//!
//! naga refuses some valid SPIR-V, and silently misreads more. Each file here opens with the part that it avoids.

mod buffers;
mod check_support;
mod operations;
mod stage_variables;
mod stored_types;
mod usage;

pub(crate) use self::usage::{Usage, Usages};
use crate::base::diagnostic::Reports;
use crate::ir::{Function, GlobalId, Module, Op, Value};
use crate::passes::optimize::dead_code;

/// What the entry points of one module share.
#[derive(Default)]
pub(in crate::passes) struct Adapter {
    buffers: buffers::Buffers,
}

impl Adapter {
    /// `function` is the legal and optimised body of entry point `index`. Nothing may fold it afterwards.
    pub fn run(&mut self, module: &mut Module, function: &mut Function, index: usize, reports: &mut Reports) {
        let errors = reports.error_count();
        check_support::check(module, function, &module.entry_points[index], reports);
        if reports.error_count() == errors {
            self.buffers.run(module, function, reports);
            stage_variables::run(module, function, index);
            operations::run(module, function);
            dead_code::run(module, function);
        }
    }

    /// Comes after the last entry point.
    pub fn finish(&mut self, module: &mut Module, reports: &mut Reports) {
        self.buffers.replace_kept(module, reports);
    }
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

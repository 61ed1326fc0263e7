//! From the IR that lowering makes to the IR that the emitter takes.

mod mesh_outputs;

use crate::diagnostic::Reports;
use crate::ir::Module;
use crate::options::Options;

pub(crate) fn run(module: &mut Module, options: &Options, reports: &mut Reports) {
    todo!()
}

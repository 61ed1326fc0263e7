//! The final IR to SPIR-V.

use rspirv::binary::Disassemble;

use crate::diagnostic::Reports;
use crate::options::{Options, Target};
use crate::source::Sources;
use crate::{ir, typed};

/// A SPIR-V module, and what it needs of a device.
pub(crate) struct Emitted {
    pub words: Vec<u32>,
    /// The one that was asked for, or else the oldest that can run it.
    pub target: Target,
    pub capabilities: Vec<spirv::Capability>,
    pub extensions: Vec<String>,
}

/// `module` has been through the passes. `None` after an error.
pub(crate) fn emit(
    module: &ir::Module,
    program: &typed::Program,
    sources: &Sources,
    options: &Options,
    reports: &mut Reports,
) -> Option<Emitted> {
    todo!()
}

pub(crate) fn disassemble(words: &[u32]) -> String {
    match rspirv::dr::load_words(words) {
        Ok(module) => module.disassemble() + "\n",
        Err(error) => format!("; cannot be disassembled: {error}\n"),
    }
}

//! Writes the final IR as WGSL.
//!
//! The passes have left only what WGSL has, so nothing is refused here but code that nests too deeply. The text is for
//! people too: it keeps the shader's names, nests expressions, and has `for` and `else if` where they fit.

mod declarations;
mod expression;
mod function;
mod globals;
mod helpers;
mod literals;
mod names;
mod statement;

use self::declarations::Declarations;
use crate::base::diagnostic::Reports;
use crate::ir;
use crate::options::Options;

pub(crate) struct Written {
    pub text: String,
    /// The name of each entry point, which differs from the source's where WGSL reserves that.
    pub entry_names: Vec<String>,
}

/// Gives `None` after an error.
pub(crate) fn write(module: &ir::Module, options: &Options, reports: &mut Reports) -> Option<Written> {
    let mut out = Declarations::new(module, options.target_features().reader);
    let entry_names: Vec<_> = module.entry_points.iter().map(|entry| out.names.unique(&entry.name)).collect();
    let globals = globals::declare(&mut out);
    let mut functions = Vec::new();
    for (entry, name) in module.entry_points.iter().zip(&entry_names) {
        functions.push(function::write(&mut out, &globals, entry, name, reports)?);
    }
    Some(Written { text: out.finish(&globals.text, &functions), entry_names })
}

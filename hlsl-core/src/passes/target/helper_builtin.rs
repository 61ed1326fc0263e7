//! Answers `IsHelperLane` from a built-in input in a shader that never discards, which needs no extension.
//!
//! A shader that does discard keeps the operation, and its `discard` then demotes.

use spirv::BuiltIn;

use crate::ir::{Edit, Op, Type, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    if !function.holds(Op::IsHelper) || function.holds(Op::Discard) {
        return Ok(false);
    }
    edit(module, function, &mut |builder, inst| {
        if builder.function.insts[inst].op != Op::IsHelper {
            return Edit::Keep;
        }
        let input = builder.builtin_input(BuiltIn::HelperInvocation, Type::BOOL);
        Edit::Replace(builder.load(input))
    });
    Ok(true)
}

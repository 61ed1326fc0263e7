//! What is wrong only in code that an entry point runs.

use crate::diagnostic::Reports;
use crate::handle::Handle;
use crate::typed::{FunctionId, Program, Reach};
use crate::types::Spanned;

pub(crate) fn check_reach(program: &Program, reach: &Reach, reports: &mut Reports) {
    // Each function comes after those that it calls, so a call to one that has not come yet closes a cycle.
    let mut has_come = vec![false; program.functions.len()];
    for &caller in &reach.functions {
        for call in &program.functions[caller].uses.calls {
            if has_come[call.value.index()] {
                check_defined(program, call, reports);
            } else {
                let name = &program.functions[call.value].name;
                let how = if call.value == caller {
                    "itself".into()
                } else {
                    format!("itself through `{}`", program.functions[caller].name)
                };
                reports
                    .error(call.span, format!("`{name}` calls {how}"))
                    .help("a GPU has no call stack; write a loop instead");
            }
        }
        has_come[caller.index()] = true;
    }
    for call in reach.globals.iter().flat_map(|&global| &program.globals[global].uses.calls) {
        check_defined(program, call, reports);
    }
}

fn check_defined(program: &Program, call: &Spanned<FunctionId>, reports: &mut Reports) {
    let callee = &program.functions[call.value];
    if callee.body.is_none() && callee.inline_instruction.is_none() {
        let message = format!("`{}` is declared but never defined", callee.name);
        reports
            .error(call.span, message)
            .note(callee.span, "it is declared here")
            .help("give it a body, or include the file that does");
    }
}

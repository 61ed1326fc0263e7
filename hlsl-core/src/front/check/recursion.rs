//! Reports recursion among the functions that the entry points reach. Code that nothing reaches may recurse.

use crate::base::diagnostic::Reports;
use crate::base::handle::Handle;
use crate::front::typed::{Program, Reach};

pub(crate) fn check_reach(program: &Program, reach: &Reach, reports: &mut Reports) {
    // Each function comes after those that it calls, so a call to one that has not come yet closes a cycle.
    let mut has_come = vec![false; program.functions.len()];
    for &caller in &reach.functions {
        for call in program.functions[caller].uses.calls.iter().filter(|call| !has_come[call.value.index()]) {
            let name = &program.functions[call.value].name;
            let through = if call.value == caller {
                String::new()
            } else {
                format!(" through `{}`", program.functions[caller].name)
            };
            reports
                .error(call.span, format!("`{name}` calls itself{through}"))
                .help("a GPU has no call stack; write a loop instead");
        }
        has_come[caller.index()] = true;
    }
}

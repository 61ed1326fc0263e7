//! Makes each `static` a local of the entry function, which by now holds all the code that can name it.

use crate::base::handle::table;
use crate::ir::{Function, Local, Module, Space, Value};

pub(in crate::passes) fn run(module: &Module, function: &mut Function) {
    let mut locals = table(None, module.globals.len());
    let mut pool = std::mem::take(&mut function.operand_pool);
    for operand in &mut pool {
        if let Value::Global(id) = *operand
            && let global = &module.globals[id]
            && matches!(global.space, Space::Private)
        {
            let local = Local { ty: global.ty, precise: global.precise, variable: None };
            *operand = Value::Local(*locals[id.0 as usize].get_or_insert_with(|| function.add_local(local, 0)));
        }
    }
    function.operand_pool = pool;
}

//! Makes each `static` a local of the entry function, which by now holds all the code that can name it.

use crate::base::handle::table;
use crate::ir::{Local, Space, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    let mut locals = table(None, module.globals.len());
    let mut pool = std::mem::take(&mut function.operand_pool);
    for operand in &mut pool {
        if let Value::Global(id) = *operand
            && let global = &module.globals[id]
            && matches!(global.space, Space::Private)
        {
            *operand = Value::Local(*locals[id.0 as usize].get_or_insert_with(|| {
                let name = Some(module.strings.push(global.name.clone()));
                function.add_local(Local { ty: global.ty, precise: global.precise, variable: None, name }, 0)
            }));
        }
    }
    function.operand_pool = pool;
    Ok(locals.iter().any(Option::is_some))
}

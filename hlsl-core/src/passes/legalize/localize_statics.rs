//! Makes each `static` a local of the entry function, which by now holds all the code that can name it.

use rustc_hash::FxHashMap;

use crate::ir::{Local, Space, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    let mut locals = FxHashMap::default();
    let mut pool = std::mem::take(&mut function.operand_pool);
    let mut operands = pool.as_mut_slice();
    while let [operand, rest @ ..] = operands {
        operands = rest;
        if let Value::Global(id) = *operand
            && let global = &module.globals[id]
            && matches!(global.space, Space::Private)
        {
            *operand = *locals.entry(*operand).or_insert_with(|| {
                let name = Some(module.strings.push(global.name.clone()));
                Value::Local(
                    function.add_local(Local { ty: global.ty, precise: global.precise, variable: None, name }, 0),
                )
            });
        }
    }
    function.operand_pool = pool;
    Ok(!locals.is_empty())
}

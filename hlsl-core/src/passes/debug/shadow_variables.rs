//! Gives each named variable a copy in memory that only a debugger reads.
//!
//! Every store to the variable also goes to the copy. The variable itself can then become an SSA value, as legalization
//! needs, and the debugger can still show it at every line.

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Edit, Global, Local, Op, Space, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    let mut twins: FxHashMap<Value, Value> = FxHashMap::default();
    for id in module.globals.handles() {
        let Global { name, span, ty, space: Space::Private, source_type: source_type @ Some(_), .. } =
            &module.globals[id]
        else {
            continue;
        };
        if !module.types.summary(*ty).has_handle {
            let twin = Global { source_type: source_type.clone(), ..Global::new(name, *span, *ty, Space::DebugCopy) };
            twins.insert(Value::Global(id), Value::Global(module.globals.push(twin)));
        }
    }
    edit(module, function, &mut |builder, inst| match builder.function.insts[inst].op {
        Op::DebugAddress(_) => {
            let pointer = builder.function.operand(inst, 0);
            let ty = builder.pointee(pointer);
            let is_own = matches!(builder.function.root(pointer), Value::Local(_));
            if !is_own || builder.module.types.summary(ty).has_handle {
                return Edit::Remove;
            }
            builder.function.operands_mut(inst)[0] = *twins.entry(pointer).or_insert_with(|| {
                let twin = Value::Local(builder.function.add_local(Local::temporary(ty), 0));
                // A parameter that is passed by pointer has a value already.
                let value = builder.load(pointer);
                builder.store(twin, value);
                twin
            });
            Edit::Keep
        }
        Op::Store => {
            for twin in twin_pointers(builder, &twins, builder.function.operand(inst, 0)) {
                builder.store(twin, builder.function.operand(inst, 1));
            }
            Edit::Keep
        }
        _ => Edit::Keep,
    });
    Ok(true)
}

/// What `pointer` is in the twin of each variable that it points into.
fn twin_pointers(builder: &mut Builder, twins: &FxHashMap<Value, Value>, pointer: Value) -> Vec<Value> {
    let mut pointers = Vec::new();
    if let Some((Op::Access, access)) = builder.function.definition(pointer) {
        pointers = twin_pointers(builder, twins, builder.function.operand(access, 0));
        for twin in &mut pointers {
            *twin = builder.access(*twin, builder.function.operand(access, 1));
        }
    }
    pointers.extend(twins.get(&pointer));
    pointers
}

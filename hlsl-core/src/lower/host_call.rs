//! Wraps a function in a compute entry point that loads its arguments, calls it, and stores what it gives.

use super::Context;
use super::function::{Instance, Residence};
use crate::base::stage::Stage;
use crate::gpu::number::{Number, NumberKind};
use crate::interface::calls::{HostCall, Passed};
use crate::ir::{self, Builder, Extent, Op, Value};
use crate::language::types::Direction;

/// The group is a quad so that the function may take derivatives, although only one invocation is ever run.
const GROUP: [Extent; 3] = [Extent::Fixed(4), Extent::Fixed(1), Extent::Fixed(1)];

pub(super) fn wrap(context: &mut Context<'_>, module: &mut ir::Module, call: &HostCall) {
    let source = &context.program.functions[call.function];
    let pointers = source.parameters.iter().filter(|parameter| parameter.direction != Direction::In);
    let instance = Instance { function: call.function, residences: pointers.map(|_| Residence::Local).collect() };
    let callee = context.function(module, instance);
    let name = source.name.clone();
    let mut builder = Builder::new(module, ir::Function::new(name.clone(), source.span, Vec::new(), ir::Type::VOID));
    context.initialize_statics(&mut builder, call.function);

    let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
    for (parameter, passed) in source.parameters.iter().zip(&call.parameters) {
        builder.span = parameter.span;
        let pointer = pointer_to(context, &mut builder, passed);
        let given = (parameter.direction != Direction::Out).then(|| builder.load(pointer));
        arguments.push(match given {
            Some(value) if parameter.direction == Direction::In => value,
            _ => {
                let (ty, name) = (builder.pointee(pointer), builder.module.strings.push(parameter.name.clone()));
                let local = builder.local(ir::Local { name: Some(name), ..ir::Local::temporary(ty) });
                given.into_iter().for_each(|value| builder.store(local, value));
                outputs.push((pointer, local, parameter.span));
                local
            }
        });
    }
    builder.span = source.span;
    let result = builder.call(callee, &arguments);
    if let Some(passed) = &call.result {
        let pointer = pointer_to(context, &mut builder, passed);
        builder.store(pointer, result);
    }
    for (pointer, local, span) in outputs {
        builder.span = span;
        let value = builder.load(local);
        builder.store(pointer, value);
    }
    let function = builder.finish();
    module.entry_points.push(ir::EntryPoint {
        name,
        stage: Stage::Compute,
        function,
        source: None,
        workgroup_size: Some(GROUP),
        modes: Vec::new(),
        kept_variables: Vec::new(),
    });
}

fn pointer_to(context: &mut Context<'_>, builder: &mut Builder<'_>, passed: &Passed) -> Value {
    let (alignment, pointee) = (passed.layout.scalar_alignment(), context.ty(builder.module, passed.ty));
    let (layout, pointer) = (builder.module.layouts.push(passed.layout.clone()), builder.module.types.pointer(pointee));
    let address = builder.number(Number::from_bits(NumberKind::U64, passed.address));
    builder.emit(Op::Dereference { layout, alignment }, pointer, &[address])
}

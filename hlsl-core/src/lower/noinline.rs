//! Gives a `[noinline]` function a form whose calls can stay: one that takes and returns only values.
//!
//! The lowered function comes in. Out goes a function with the same signature, which is inlined. It loads the `out` and
//! `inout` arguments, calls the form that stays, and stores what comes back.

use crate::base::source::Span;
use crate::ir::{Builder, Function, FunctionId, Module, Op, Type, TypeKind, Value};

pub(super) fn wrap(module: &mut Module, original: FunctionId, attribute: Span) -> FunctionId {
    let signature = module.functions[original].blank();
    let pointee = |&ty: &Type| matches!(module.types.kind(ty), TypeKind::Pointer(_)).then(|| module.types.pointee(ty));
    let pointees: Vec<_> = signature.parameters.iter().map(pointee).collect();
    if pointees.iter().all(Option::is_none) {
        module.functions[original].noinline = Some(attribute);
        return original;
    }
    let staying = by_value(module, original, &pointees);
    module.functions[staying].noinline = Some(attribute);

    let has_result = signature.result != Type::VOID;
    let mut builder = Builder::new(module, signature);
    let parameters = || (0..).map(Value::Parameter).zip(&pointees);
    let argument = |(value, pointee): (Value, &Option<Type>)| pointee.map_or(value, |_| builder.load(value));
    let arguments: Vec<_> = parameters().map(argument).collect();
    let mut rest = builder.call(staying, &arguments);
    for (pointer, _) in parameters().filter(|(_, pointee)| pointee.is_some()) {
        let value = builder.extract(rest, 0);
        builder.store(pointer, value);
        rest = builder.extract(rest, 1);
    }
    builder.effect(Op::Return, has_result.then_some(rest).as_slice());
    builder.finish()
}

/// The form that stays. It returns nested pairs: the new value for each pointer in turn, then the result or else 0.
fn by_value(module: &mut Module, original: FunctionId, pointees: &[Option<Type>]) -> FunctionId {
    let Function { name, span, parameters, result, .. } = module.functions[original].blank();
    let parameters = parameters.iter().zip(pointees).map(|(&ty, pointee)| pointee.unwrap_or(ty)).collect();
    let mut builder = Builder::new(module, Function::new(name, span, parameters, result));
    let mut arguments = Vec::new();
    for (value, pointee) in (0..).map(Value::Parameter).zip(pointees) {
        let local = pointee.map(|ty| builder.temporary(ty));
        local.inspect(|&local| builder.store(local, value));
        arguments.push(local.unwrap_or(value));
    }
    let returned = builder.call(original, &arguments);
    let mut all = if result == Type::VOID { builder.u32(0) } else { returned };
    for (&local, pointee) in arguments.iter().zip(pointees).rev() {
        let Some(first) = *pointee else { continue };
        let (value, second) = (builder.load(local), builder.type_of(all));
        let pair = builder.module.types.pair(first, second);
        all = builder.construct(pair, &[value, all]);
    }
    builder.function.result = builder.type_of(all);
    builder.effect(Op::Return, &[all]);
    builder.finish()
}

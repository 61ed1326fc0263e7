//! Calls of the shader's own functions.

use super::function::Lowerer;
use super::place::Place;
use crate::front::typed::{ExprId, ExprKind, FunctionId, GlobalKind, LocalId, Parameter, ParameterRole};
use crate::ir::{Op, Value};
use crate::language::types::{Direction, Object};

/// What a place is a part of.
#[derive(Clone, Copy, PartialEq)]
enum Root {
    Local(LocalId),
    Static,
    /// A buffer or `groupshared` memory, where atomics and other invocations need the real location.
    Shared,
    Other,
}

/// An argument that the callee has a copy of.
struct Copied {
    argument: ExprId,
    place: Place,
    copy: Value,
}

impl Lowerer<'_, '_, '_> {
    pub fn call(&mut self, id: ExprId, function: FunctionId, arguments: &[ExprId]) -> Value {
        let callee = &self.context.program.functions[function];
        let (mut values, mut copies, mut lent) = (Vec::with_capacity(arguments.len()), Vec::new(), Vec::new());
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = &callee.parameters[index];
            let value = match (parameter.direction, parameter.role, &self.expr(argument).kind) {
                (_, ParameterRole::Literal, ExprKind::Literal(number)) if callee.inline_instruction.is_some() => {
                    if number.kind.bits() == 64 {
                        values.push(Value::Literal(number.bits as u32));
                    }
                    Value::Literal((number.bits >> if number.kind.bits() == 64 { 32 } else { 0 }) as u32)
                }
                // The handle of a ray query is its pointer already.
                _ if callee.inline_instruction.is_some()
                    && matches!(self.context.program.types.as_object(parameter.ty), Some(Object::RayQuery { .. })) =>
                {
                    self.value(argument)
                }
                (Direction::In, ..) => self.value(argument),
                _ => {
                    let (place, root) = (self.place(argument), self.root(argument));
                    let is_this = index == 0 && callee.has_this;
                    // Lending a local cannot be told from copying it in and out, unless it is lent twice.
                    let can_lend = is_this
                        || parameter.role == ParameterRole::Reference
                        || root == Root::Shared
                        || (matches!(root, Root::Local(_)) && !lent.contains(&root));
                    match place {
                        Place::Memory { pointer, .. } if can_lend && self.expr(argument).ty == parameter.ty => {
                            lent.push(root);
                            pointer
                        }
                        _ => {
                            let copy = self.copy_in(argument, &place, root, parameter);
                            copies.push((Copied { argument, place, copy }, parameter.ty));
                            copy
                        }
                    }
                }
            };
            values.push(value);
        }
        let result = self.invoke(id, function, &values);
        for (Copied { argument, place, copy }, ty) in copies {
            let value = self.builder.load(copy);
            let value = self.convert(argument, value, ty, self.expr(argument).ty);
            self.store(&place, value);
        }
        result
    }

    fn invoke(&mut self, id: ExprId, function: FunctionId, arguments: &[Value]) -> Value {
        let callee = &self.context.program.functions[function];
        let op = match &callee.inline_instruction {
            Some(instruction) => {
                self.builder.module.requirements.extend(&callee.requirements);
                for parameter in &callee.parameters {
                    self.builder.module.requirements.extend(&parameter.attributes.requirements);
                }
                Op::Inline(self.builder.module.inline_instructions.push(instruction.clone()))
            }
            None if callee.body.is_none() => {
                let report = self
                    .context
                    .reports
                    .error(self.expr(id).span, format!("`{}` is declared but never defined", callee.name));
                report.note(callee.span, "it is declared here").help("give it a body, or include the file that does");
                let ty = self.ty(callee.result);
                return self.builder.undefined(ty);
            }
            None => Op::Call(self.context.function(self.builder.module, function)),
        };
        self.builder.span = self.expr(id).span;
        let ty = self.ty(callee.result);
        self.builder.emit(op, ty, arguments)
    }

    fn copy_in(&mut self, argument: ExprId, place: &Place, root: Root, parameter: &Parameter) -> Value {
        let (ty, from) = (self.ty(parameter.ty), self.expr(argument).ty);
        let copy = self.builder.temporary(ty);
        // DXC leaves a variable as it was if the callee does not write its `out` parameter, and shaders count on it.
        let is_own = root == Root::Static
            || matches!(place, Place::Swizzle { base, .. } if matches!(**base, Place::Memory { is_private: true, .. }));
        if parameter.direction == Direction::InOut || (is_own && from == parameter.ty) {
            let value = self.load(place);
            let value = self.convert(argument, value, from, parameter.ty);
            self.builder.store(copy, value);
        }
        copy
    }

    fn root(&self, mut place: ExprId) -> Root {
        loop {
            place = match self.expr(place).kind {
                ExprKind::Field { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Bits { word: base, .. } => base,
                ExprKind::Local(local) => return Root::Local(local),
                ExprKind::Global(global)
                    if matches!(self.context.program.globals[global].kind, GlobalKind::Static { .. }) =>
                {
                    return Root::Static;
                }
                ExprKind::Global(_) | ExprKind::Contents(_) | ExprKind::Dereference(_) => return Root::Shared,
                _ => return Root::Other,
            };
        }
    }
}

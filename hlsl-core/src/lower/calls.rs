//! Lowers calls of the shader's own functions.
//!
//! An `out` or `inout` argument in memory that others can see is passed where it lies. Any other behaves as if it were
//! copied in and out. Where a parameter lies depends on the caller, so a function is lowered once for each
//! [`Instance`] that is called.

use super::function::{Instance, Lowerer, Residence};
use super::place::Place;
use crate::front::typed::{ExprId, ExprKind, FunctionId, GlobalKind, LocalId, Parameter, ParameterRole};
use crate::ir::{Op, Value};
use crate::language::types::{Direction, Object, rules};

/// The variable that a place is a part of.
#[derive(Clone, Copy)]
struct Root {
    residence: Residence,
    local: Option<LocalId>,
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
        let mut instance = Instance { function, residences: Vec::new() };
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
                    let is_reference = (index == 0 && callee.has_this) || parameter.role == ParameterRole::Reference;
                    let can_lend = match root.residence {
                        Residence::Shared | Residence::MeshOutput => true,
                        // The callee cannot tell a local from a copy of it, unless it is given that local twice.
                        Residence::Local => is_reference || !lent.contains(&root.local),
                        Residence::Static => is_reference,
                    };
                    let has_same_type = self.context.program.types.are_alike(self.expr(argument).ty, parameter.ty);
                    match place {
                        Place::Memory { pointer, .. } if can_lend && has_same_type => {
                            lent.push(root.local);
                            instance.residences.push(root.residence);
                            pointer
                        }
                        _ => {
                            let copy = self.copy_in(argument, &place, root.residence, parameter);
                            copies.push((Copied { argument, place, copy }, parameter.ty));
                            instance.residences.push(Residence::Local);
                            copy
                        }
                    }
                }
            };
            values.push(value);
        }
        let result = self.invoke(id, instance, &values);
        for (Copied { argument, place, copy }, ty) in copies {
            let value = self.builder.load(copy);
            let value = self.convert(argument, value, ty, self.expr(argument).ty);
            self.store(&place, value);
        }
        result
    }

    fn invoke(&mut self, id: ExprId, instance: Instance, arguments: &[Value]) -> Value {
        let callee = &self.context.program.functions[instance.function];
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
            None => Op::Call(self.context.function(self.builder.module, instance)),
        };
        self.builder.span = self.expr(id).span;
        let ty = self.ty(callee.result);
        self.builder.emit(op, ty, arguments)
    }

    fn copy_in(&mut self, argument: ExprId, place: &Place, residence: Residence, parameter: &Parameter) -> Value {
        let (ty, from) = (self.ty(parameter.ty), self.expr(argument).ty);
        let copy = self.builder.temporary(ty);
        // Under DXC a variable keeps its value if the callee does not write its `out` parameter, and shaders count on
        // it.
        let is_readable = residence != Residence::MeshOutput && !matches!(place, Place::Texel(_));
        let keeps_value = is_readable && rules::implicit(&self.context.program.types, from, parameter.ty).is_some();
        if parameter.direction == Direction::InOut || keeps_value {
            let value = self.load(place);
            let value = self.convert(argument, value, from, parameter.ty);
            self.builder.store(copy, value);
        }
        copy
    }

    fn root(&self, mut place: ExprId) -> Root {
        loop {
            let residence = match self.expr(place).kind {
                ExprKind::Field { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Bits { word: base, .. }
                | ExprKind::Assign { target: base, .. }
                | ExprKind::Update { target: base, .. } => {
                    place = base;
                    continue;
                }
                ExprKind::Convert(base) if self.context.program.corner_of(place).is_some() => {
                    place = base;
                    continue;
                }
                ExprKind::Local(local) => return Root { residence: self.residence(local), local: Some(local) },
                ExprKind::Global(global) => match self.context.program.globals[global].kind {
                    GlobalKind::Static { .. } => Residence::Static,
                    _ => Residence::Shared,
                },
                ExprKind::Contents(_) | ExprKind::Dereference(_) => Residence::Shared,
                _ => Residence::Local,
            };
            return Root { residence, local: None };
        }
    }
}

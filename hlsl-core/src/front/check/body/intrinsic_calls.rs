//! Checks calls of intrinsics and of the methods of built-in types, with what some of them ask beyond their signature.

use super::BodyChecker;
use crate::base::source::Span;
use crate::front::check::overloads::Call;
use crate::front::check::{overloads, require};
use crate::front::syntax::ast;
use crate::front::typed::{CounterUse, ExprId, ExprKind, GlobalKind};
use crate::language::intrinsics::{Action, Intrinsic, MemoryAction, PipelineAction, Signature, Slot};
use crate::language::types::{Object, Type};

impl<'a> BodyChecker<'_, 'a> {
    pub(super) fn builtin_method(&mut self, object: Object, member: &'a ast::Segment, call: Call) -> ExprId {
        let rows = self.cx.builtins.methods(member.name.symbol, object);
        if rows.is_empty() {
            let ty = self.cx.program.types.object(object);
            self.report_no_member(ty, None, member.name);
            return self.error_expr(call.span);
        }
        match overloads::choose_intrinsic(self.cx, &rows, member.name, member.arguments.as_deref(), &call, true) {
            Some(chosen) => self.call_intrinsic(chosen.row, chosen.signature, call),
            None => self.error_expr(call.span),
        }
    }

    pub(super) fn call_intrinsic(&mut self, row: &'static Intrinsic, signature: Signature, call: Call) -> ExprId {
        self.uses.has_side_effects |= row.action.has_side_effects();
        let Call { receiver, mut arguments, span } = call;
        let errors = self.cx.reporter.error_count();
        for (argument, &formal) in arguments.iter_mut().zip(&signature.parameters) {
            // Only the first wrong argument is reported, since the next is usually part of the same mistake.
            if self.cx.reporter.error_count() == errors {
                *argument = self.pass_argument(*argument, formal);
            }
        }
        if let Some(receiver) = receiver {
            arguments.insert(0, receiver);
        }
        if self.cx.reporter.error_count() > errors || !self.check_operands(row, signature.generic, &arguments, span) {
            return self.error_expr(span);
        }
        let kind = match row.action {
            Action::Memory(MemoryAction::Dereference) => ExprKind::Dereference(arguments[0]),
            Action::Memory(MemoryAction::PointerCast) => ExprKind::Convert(arguments[0]),
            _ => ExprKind::Intrinsic { row, generic: signature.generic, arguments: arguments.into() },
        };
        let ty = if matches!(kind, ExprKind::Dereference(_)) {
            require::sized(self.cx, signature.result, span)
        } else {
            signature.result
        };
        self.add(kind, ty, span)
    }

    /// Checks what an intrinsic asks of its arguments beyond their types. Returns false after reporting a fault.
    fn check_operands(&mut self, row: &Intrinsic, generic: Type, arguments: &[ExprId], span: Span) -> bool {
        let mut constants: &[ExprId] = &[];
        match row.action {
            Action::Memory(MemoryAction::Count { .. } | MemoryAction::Append | MemoryAction::Consume) => {
                self.record_counter_use(arguments[0])
            }
            Action::Memory(MemoryAction::Atomic(_)) => return self.check_atomic_target(row, arguments[0]),
            Action::Memory(MemoryAction::RawLoad | MemoryAction::RawStore) => {
                constants = &arguments[row.parameters.len()..];
                if let Some(&argument) = constants.first() {
                    let alignment = require::constant_integer(self.cx, argument, "an alignment");
                    if alignment
                        .and_then(|value| require::valid_alignment(self.cx, value, self.span_of(argument)))
                        .is_none()
                    {
                        return false;
                    }
                }
            }
            Action::Memory(MemoryAction::BarrierByFlags) => {
                constants = &arguments[usize::from(self.types().as_object(generic).is_some())..]
            }
            Action::Pipeline(PipelineAction::ExecutionMode) => constants = arguments,
            Action::Pipeline(PipelineAction::DispatchMesh) => {
                let is_shared = self
                    .cx
                    .program
                    .root_global(arguments[3])
                    .is_some_and(|global| self.cx.program.globals[global].kind == GlobalKind::GroupShared);
                if !is_shared {
                    self.cx.error(
                        self.span_of(arguments[3]),
                        "the payload of `DispatchMesh` must be a `groupshared` variable",
                    );
                    return false;
                }
            }
            _ => {}
        }
        let is_data = |slot: &Slot| matches!(slot, Slot::Anything | Slot::Explicit | Slot::Target);
        let moves_data = is_data(&row.result) || row.parameters.iter().any(is_data);
        if moves_data && row.action != Action::Memory(MemoryAction::BarrierByFlags) {
            let ty = require::sized(self.cx, generic, span);
            let summary = self.types().summary(ty);
            let takes_spirv = matches!(row.action, Action::Memory(MemoryAction::RawLoad | MemoryAction::RawStore))
                || matches!(row.action, Action::Pipeline(_));
            if summary.has_object || summary.has_opaque || (summary.has_spirv && !takes_spirv) || ty == Type::ERROR {
                require::refuse_type(
                    self.cx,
                    ty,
                    span,
                    format!("`{}` takes plain data, not `{}`", row.name, self.cx.type_name(ty)),
                );
                return false;
            }
        }
        constants.iter().all(|&argument| {
            match require::constant_number(self.cx, argument, &format!("this argument of `{}`", row.name)) {
                Some(number) => {
                    self.cx.program.exprs[argument].kind = ExprKind::Literal(number);
                    true
                }
                None => false,
            }
        })
    }

    fn record_counter_use(&mut self, buffer: ExprId) {
        let direct = self
            .cx
            .program
            .root_global(buffer)
            .filter(|&global| self.cx.program.globals[global].kind == GlobalKind::Uniform);
        self.uses.counters.push(direct.map_or(CounterUse::Indirect(self.type_of(buffer)), CounterUse::Direct));
    }

    fn check_atomic_target(&mut self, row: &Intrinsic, target: ExprId) -> bool {
        let root = &self.cx.program.exprs[self.cx.program.root(target)];
        let problem = match root.kind {
            _ if matches!(self.cx.program.exprs[target].kind, ExprKind::Bits { .. }) => "a bit-field",
            ExprKind::Texel { .. } if self.types().summary(root.ty).leaves > 1 => "a part of a texel",
            ExprKind::Global(global) if self.cx.program.globals[global].kind != GlobalKind::GroupShared => {
                "a `static` variable"
            }
            _ => return true,
        };
        let help = "an atomic works on one integer in a writable buffer, a writable texture or `groupshared` memory";
        self.cx.error(self.span_of(target), format!("`{}` cannot work on {problem}", row.name)).help(help);
        false
    }
}

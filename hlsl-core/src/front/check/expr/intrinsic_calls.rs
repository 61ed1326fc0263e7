//! Checks calls of intrinsics and of the methods of built-in types.

use super::calls::Call;
use super::overloads::count_message;
use crate::front::check::Checker;
use crate::front::check::lookup::TemplateArguments;
use crate::front::syntax::ast;
use crate::front::typed::{CounterUse, ExprId, ExprKind, GlobalKind};
use crate::language::intrinsics::{
    Action, CallSite, Intrinsic, MemoryAction, Mismatch, PipelineAction, Signature, Slot,
};
use crate::language::types::rules::Cost;
use crate::language::types::{Object, Type};

pub(super) struct Chosen {
    pub row: &'static Intrinsic,
    pub signature: Signature,
    pub cost: Cost,
}

impl<'a> Checker<'a> {
    pub(super) fn builtin_method(&mut self, object: Object, member: &'a ast::Segment, call: Call) -> ExprId {
        let rows = self.builtins.rows(member.name.symbol).unwrap_or_default();
        let is_offered = |row: &Intrinsic| row.receiver.accepts(object);
        if !rows.iter().any(|row| is_offered(row)) {
            let ty = self.program.types.object(object);
            self.no_member(ty, None, member.name);
            return self.poison(call.span);
        }
        match self.choose_intrinsic(&rows, &is_offered, member.name, member.arguments.as_deref(), &call, true) {
            Some(chosen) => self.call_intrinsic(chosen.row, chosen.signature, call),
            None => self.poison(call.span),
        }
    }

    /// With `must_fit`, a failure is reported, or a row is given whose arguments will be as they are passed.
    pub(super) fn choose_intrinsic(
        &mut self,
        rows: &[&'static Intrinsic],
        is_offered: &dyn Fn(&Intrinsic) -> bool,
        name: ast::Name,
        template_arguments: TemplateArguments<'a>,
        call: &Call,
        must_fit: bool,
    ) -> Option<Chosen> {
        let (arguments, explicit) = (self.argument_types(call)?, template_arguments.unwrap_or_default());
        if !must_fit && !explicit.is_empty() {
            return None;
        }
        let site = CallSite {
            receiver: call.receiver.and_then(|receiver| self.types().as_object(self.type_of(receiver))),
            arguments: &arguments,
            explicit: explicit.first().map(|argument| self.argument_as_type(argument).ty),
            explicit_number: explicit
                .get(1)
                .and_then(|argument| self.argument_as_integer(argument))
                .map(|number| number as u32),
            ray_desc: self.builtins.ray_desc,
        };
        let (mut best, mut unconvertible, mut mismatches) = (None::<Chosen>, None, Vec::new());
        for &row in rows {
            if !is_offered(row)
                || site.explicit == Some(Type::ERROR)
                || (!must_fit && row.parameters == [Slot::Unchecked])
            {
                continue;
            }
            match row.signature(&site, &mut self.program.types) {
                Ok(signature) => match self.signature_cost(&signature, &arguments) {
                    Some(cost) if best.as_ref().is_none_or(|best| cost < best.cost) => {
                        best = Some(Chosen { row, signature, cost })
                    }
                    Some(_) => {}
                    None => unconvertible = unconvertible.or(Some(Chosen { row, signature, cost: Cost::FREE })),
                },
                Err(mismatch) => mismatches.push((row, mismatch)),
            }
        }
        if best.is_some() || !must_fit {
            return best;
        }
        if unconvertible.is_none() {
            self.report_mismatch(name, call, site.receiver, &mismatches);
        }
        unconvertible
    }

    fn signature_cost(&self, signature: &Signature, arguments: &[Type]) -> Option<Cost> {
        let mut total = Cost::FREE;
        for (index, &ty) in arguments.iter().enumerate() {
            total = total + self.argument_cost(ty, signature.parameters[index])?;
        }
        Some(total)
    }

    fn report_mismatch(
        &mut self,
        name: ast::Name,
        call: &Call,
        receiver: Option<Object>,
        mismatches: &[(&Intrinsic, Mismatch)],
    ) {
        let text = self.text(name.symbol);
        let (mut fewest, mut most_of_all) = (usize::MAX, 0);
        for (_, mismatch) in mismatches {
            match *mismatch {
                Mismatch::Count { least, most } => (fewest, most_of_all) = (fewest.min(least), most_of_all.max(most)),
                Mismatch::Argument { index, expected } => {
                    let argument = call.arguments[index];
                    let message = format!(
                        "argument {} of `{text}` must be {expected}, and this is `{}`",
                        index + 1,
                        self.type_name(self.type_of(argument))
                    );
                    return self.reject(self.span_of(argument), message);
                }
            }
        }
        let given = call.arguments.len();
        let message = match mismatches {
            [] => return,
            _ if (fewest..=most_of_all).contains(&given) => format!("no `{text}` takes {given} arguments"),
            _ => count_message(text, fewest, most_of_all, given),
        };
        let usages: Vec<_> = mismatches
            .iter()
            .map(|(row, _)| format!("write `{}`", row.usage(receiver, &mut self.program.types)))
            .collect();
        self.error(name.span, message).help.extend(usages);
    }

    pub(super) fn call_intrinsic(&mut self, row: &'static Intrinsic, signature: Signature, call: Call) -> ExprId {
        let Call { receiver, arguments: given, span } = call;
        let errors = self.reports.error_count();
        let mut arguments = Vec::with_capacity(given.len() + 1);
        arguments.extend(receiver);
        for (index, &argument) in given.iter().enumerate() {
            // One wrong argument says it all: the next is usually its other half.
            if self.reports.error_count() == errors {
                arguments.push(self.pass(argument, signature.parameters[index]));
            }
        }
        if self.reports.error_count() > errors || !self.check_operands(row, signature.generic, &arguments, span) {
            return self.poison(span);
        }
        let kind = match row.action {
            Action::Memory(MemoryAction::Dereference) => ExprKind::Dereference(arguments[0]),
            Action::Memory(MemoryAction::PointerCast) => ExprKind::Convert(arguments[0]),
            _ => ExprKind::Intrinsic { row, generic: signature.generic, arguments: arguments.into() },
        };
        let ty = if matches!(kind, ExprKind::Dereference(_)) {
            self.sized(signature.result, span)
        } else {
            signature.result
        };
        self.add(kind, ty, span)
    }

    /// What some intrinsics ask of their arguments beyond their types.
    fn check_operands(
        &mut self,
        row: &Intrinsic,
        generic: Type,
        arguments: &[ExprId],
        span: crate::base::source::Span,
    ) -> bool {
        let mut constants: &[ExprId] = &[];
        match row.action {
            Action::Memory(MemoryAction::Count { .. } | MemoryAction::Append | MemoryAction::Consume) => {
                self.note_counter(arguments[0])
            }
            Action::Memory(MemoryAction::Atomic(_)) => return self.check_atomic_target(row, arguments[0]),
            Action::Memory(MemoryAction::RawLoad | MemoryAction::RawStore) => {
                constants = &arguments[row.parameters.len()..];
                if let Some(&argument) = constants.first() {
                    let alignment = self.integer_value(argument, "an alignment");
                    if alignment.and_then(|value| self.alignment(value, self.span_of(argument))).is_none() {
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
                    .root_global(arguments[3])
                    .is_some_and(|global| self.program.globals[global].kind == GlobalKind::GroupShared);
                if !is_shared {
                    self.error(
                        self.span_of(arguments[3]),
                        "the payload of `DispatchMesh` must be a `groupshared` variable",
                    );
                    return false;
                }
            }
            _ => {}
        }
        let moves_data = row
            .parameters
            .iter()
            .chain([&row.result])
            .any(|slot| matches!(slot, Slot::Anything | Slot::Explicit | Slot::Target));
        if moves_data && row.action != Action::Memory(MemoryAction::BarrierByFlags) {
            let ty = self.sized(generic, span);
            if self.types().summary(ty).has_object || ty == Type::ERROR {
                self.bad_type(ty, span, format!("`{}` takes plain data, not `{}`", row.name, self.type_name(ty)));
                return false;
            }
        }
        constants.iter().all(|&argument| {
            match self.constant_number(argument, &format!("this argument of `{}`", row.name)) {
                Some(number) => {
                    self.program.exprs[argument].kind = ExprKind::Literal(number);
                    true
                }
                None => false,
            }
        })
    }

    fn note_counter(&mut self, buffer: ExprId) {
        let direct =
            self.root_global(buffer).filter(|&global| self.program.globals[global].kind == GlobalKind::Uniform);
        self.frame.uses.counters.push(direct.map_or(CounterUse::Indirect(self.type_of(buffer)), CounterUse::Direct));
    }

    fn check_atomic_target(&mut self, row: &Intrinsic, target: ExprId) -> bool {
        let root = &self.program.exprs[self.root(target)];
        let problem = match root.kind {
            _ if matches!(self.program.exprs[target].kind, ExprKind::Bits { .. }) => "a bit-field",
            ExprKind::Texel { .. } if self.types().summary(root.ty).leaves > 1 => "a part of a texel",
            ExprKind::Global(global) if self.program.globals[global].kind != GlobalKind::GroupShared => {
                "a `static` variable"
            }
            _ => return true,
        };
        let help = "an atomic works on one integer in a writable buffer, a writable texture or `groupshared` memory";
        self.error(self.span_of(target), format!("`{}` cannot work on {problem}", row.name)).help(help);
        false
    }
}

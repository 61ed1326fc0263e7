//! Checks the calls that define a `vk::ext_type`. Such a call declares its type for the whole module, and does nothing
//! when it runs.

use super::BodyChecker;
use crate::base::source::Span;
use crate::front::check::require;
use crate::front::typed::{ExprId, ExprKind, FunctionId, ParameterRole};
use crate::gpu::number::Number;
use crate::gpu::raw::{RawOperand, RawType};
use crate::language::types::Type;

impl BodyChecker<'_, '_> {
    /// Defines `vk::ext_type<number>`. An argument that is passed by reference stands for its type.
    pub(super) fn define_spirv_type(
        &mut self,
        function: FunctionId,
        number: u32,
        opcode: u32,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let mut operands = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let role = self.cx.program.functions[function].parameters[index].role;
            if role == ParameterRole::Reference {
                operands.push(RawOperand::Type(self.type_of(argument)));
                continue;
            }
            let Some(value) = require::constant_number(self.cx, argument, "an operand of a type") else {
                return self.error_expr(span);
            };
            let is_literal = role == ParameterRole::Literal;
            operands.push(if is_literal { RawOperand::Literal(value) } else { RawOperand::Constant(value) });
        }
        self.requirements.extend(&self.cx.program.functions[function].requirements);
        let definition = RawType { opcode, operands };
        if *self.cx.program.types.spirv.numbered.entry(number).or_insert(definition.clone()) != definition {
            return self.fail(span, format!("`vk::ext_type<{number}>` is already defined as another type"));
        }
        let nothing = self.literal(Number::u32(0), Type::UINT, span);
        self.add(ExprKind::Convert(nothing), Type::VOID, span)
    }
}

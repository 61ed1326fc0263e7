//! Builds the types of inline SPIR-V from their template arguments, and checks that the arguments suit them.

use super::types;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::{require, templates};
use crate::front::syntax::ast;
use crate::gpu::number::Number;
use crate::gpu::raw::{DescriptorType, descriptor_type};
use crate::language::types::{Object, Shape, SpirvArgument, SpirvInstance, SpirvTemplate, Type, TypeKind};

/// `given` must have as many arguments as the template takes.
pub(super) fn spirv_type<'a>(
    cx: &mut Context<'a>,
    template: SpirvTemplate,
    given: &'a [ast::TemplateArgument],
    span: Span,
) -> Option<Type> {
    let mut arguments = Vec::with_capacity(given.len());
    for (index, argument) in given.iter().enumerate() {
        arguments.push(match template.takes_value_at(index) {
            true => SpirvArgument::Value(types::argument_as_integer(cx, argument)?),
            false => {
                let ty = Some(types::argument_as_type(cx, argument).ty).filter(|&ty| ty != Type::ERROR)?;
                templates::complete_later(cx, ty, span);
                SpirvArgument::Type(ty)
            }
        });
    }
    if let (SpirvTemplate::OpaqueType, &[SpirvArgument::Value(opcode)]) = (template, &arguments[..])
        && let Some(descriptor) = descriptor_type(opcode as u32)
    {
        // HLSL has these types already, and only under its own names do they take a binding.
        return Some(cx.program.types.object(match descriptor {
            DescriptorType::Sampler => Object::Sampler { comparison: false },
            DescriptorType::AccelerationStructure => Object::AccelerationStructure,
        }));
    }
    if let Err(message) = check_arguments(cx, template, &mut arguments) {
        cx.error(span, message);
        return None;
    }
    let ty = cx.program.types.spirv_type(SpirvInstance { template, arguments }, span);
    Some(require::within_limits(cx, ty, span))
}

/// Also converts the value of a constant to its type, so that equal constants are one type.
fn check_arguments(cx: &Context, template: SpirvTemplate, arguments: &mut [SpirvArgument]) -> Result<(), String> {
    use SpirvArgument::Value;
    let types = cx.types();
    match (template, &mut *arguments) {
        (SpirvTemplate::IntegralConstant, [SpirvArgument::Type(ty), Value(value)]) => {
            let integer = types.arithmetic(*ty).filter(|it| it.shape == Shape::Scalar && !it.scalar.is_float());
            let integer = integer.ok_or_else(|| format!("a constant here is an integer, not `{}`", types.name(*ty)))?;
            *value = Number::int(integer.scalar.kind(), *value).as_i64();
            return Ok(());
        }
        (SpirvTemplate::Literal, [SpirvArgument::Type(ty)]) if types.integral_constant(*ty).is_none() => {
            return Err(format!("`vk::Literal` takes a `vk::integral_constant`, not `{}`", types.name(*ty)));
        }
        (SpirvTemplate::Type, [_, Value(size), Value(alignment), ..])
            if *size <= 0 || !(*alignment as u64).is_power_of_two() =>
        {
            return Err("the size must be positive, and the alignment a power of two".into());
        }
        _ => {}
    }
    arguments.iter().try_for_each(|argument| match *argument {
        Value(value) if u32::try_from(value).is_err() => Err(format!("{value} does not fit a `uint`")),
        SpirvArgument::Type(ty) if !is_operand(cx, ty) => {
            Err(format!("`{}` is not a type of SPIR-V, so it cannot be an operand", types.name(ty)))
        }
        _ => Ok(()),
    })
}

/// A struct need not be complete yet, so that it can hold a pointer to its own type.
fn is_operand(cx: &Context, ty: Type) -> bool {
    match cx.types().kind(cx.types().innermost(ty)) {
        TypeKind::String => false,
        TypeKind::Object(object) => !matches!(object, Object::Buffer(_) | Object::Stream { .. } | Object::HeapEntry(_)),
        _ => true,
    }
}

//! Builds the built-in types that take template arguments, such as `vector<T, N>` and `Texture2D<T>`, and checks that
//! the arguments suit them.

use super::paths::TemplateArguments;
use super::{spirv_types, types};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::Declared;
use crate::front::check::{require, templates};
use crate::front::syntax::ast;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::{BufferKind, Dimension, TextureKind};
use crate::language::types::{
    Buffer, BuiltinType, FieldKind, Numeric, Object, Qualifiers, Scalar, Shape, SpirvTemplate, Texture, Type, TypeKind,
};

/// The most control points that a patch may have.
const PATCH_POINTS: u32 = 32;

fn count_argument<'a>(
    cx: &mut Context<'a>,
    argument: Option<&'a ast::TemplateArgument>,
    most: u32,
    what: &str,
    span: Span,
) -> Option<u32> {
    let Some(argument) = argument else { return Some(most) };
    let value = types::argument_as_integer(cx, argument)?;
    let count = u32::try_from(value).ok().filter(|count| (1..=most).contains(count));
    if count.is_none() {
        cx.error(span, format!("{what} must be from 1 to {most}, and this is {value}"));
    }
    count
}

pub(super) fn builtin_type<'a>(
    cx: &mut Context<'a>,
    builtin: BuiltinType,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
) -> Type {
    let (span, given) = (name.span, arguments.unwrap_or_default());
    let expected = template_arity(builtin);
    if !expected.contains(&given.len()) {
        let (text, count) =
            (cx.text(name.symbol), if given.len() < *expected.start() { expected.start() } else { expected.end() });
        let plural = if *count == 1 { "" } else { "s" };
        return require::refuse_type(
            cx,
            Type::VOID,
            span,
            format!("`{text}` takes {count} template argument{plural}, not {}", given.len()),
        );
    }
    let object = match builtin {
        BuiltinType::Numeric(numeric) => return numeric_type(cx, numeric, span),
        BuiltinType::Void => return Type::VOID,
        BuiltinType::String => return Type::STRING,
        BuiltinType::RayDesc => return cx.builtins.ray_desc,
        BuiltinType::TriangleAttributes => return cx.builtins.triangle_attributes,
        BuiltinType::Auto => {
            return require::refuse_type(cx, Type::VOID, span, "`auto` is only for a variable that has an initializer");
        }
        BuiltinType::Unsupported => {
            return require::refuse_type(cx, Type::VOID, span, format!("`{}` is not supported", cx.text(name.symbol)));
        }
        BuiltinType::Spirv(template) => {
            return spirv_types::spirv_type(cx, template, given, span).unwrap_or(Type::ERROR);
        }
        BuiltinType::ResultId => return types::argument_as_type(cx, &given[0]).ty,
        BuiltinType::Vector | BuiltinType::Matrix => {
            return shaped_type(cx, builtin, given, span).unwrap_or(Type::ERROR);
        }
        _ => object_type(cx, builtin, given, span),
    };
    object.map_or(Type::ERROR, |object| cx.program.types.object(object))
}

fn numeric_type(cx: &mut Context, numeric: Numeric, span: Span) -> Type {
    let scalar = match (numeric.scalar, cx.options.native_16bit) {
        (Scalar::Half | Scalar::Min16Float, true) => Scalar::Float16,
        (Scalar::Min16Int, true) => Scalar::Int16,
        (Scalar::Min16Uint, true) => Scalar::Uint16,
        (Scalar::Float16 | Scalar::Int16 | Scalar::Uint16, false) => {
            cx.error(span, format!("`{numeric}` needs 16-bit types")).help("compile with `-enable-16bit-types`");
            return Type::ERROR;
        }
        (scalar, _) => scalar,
    };
    Type::new(scalar, numeric.shape)
}

fn shaped_type<'a>(
    cx: &mut Context<'a>,
    builtin: BuiltinType,
    given: &'a [ast::TemplateArgument],
    span: Span,
) -> Option<Type> {
    let element = given.first().map_or(Type::FLOAT, |argument| types::argument_as_type(cx, argument).ty);
    let Some(Numeric { scalar, shape: Shape::Scalar }) = element.numeric() else {
        return Some(require::refuse_type(
            cx,
            element,
            span,
            format!("the components must be scalars, not `{}`", cx.type_name(element)),
        ));
    };
    let first = count_argument(cx, given.get(1), 4, "the number of components", span)? as u8;
    if builtin == BuiltinType::Vector {
        return Some(Type::vector(scalar, first));
    }
    let columns = count_argument(cx, given.get(2), 4, "the number of columns", span)? as u8;
    Some(Type::new(scalar, Shape::Matrix { rows: first, columns }))
}

fn object_type<'a>(
    cx: &mut Context<'a>,
    builtin: BuiltinType,
    given: &'a [ast::TemplateArgument],
    span: Span,
) -> Option<Object> {
    Some(match builtin {
        BuiltinType::Sampler { comparison } => Object::Sampler { comparison },
        BuiltinType::Texture(kind) => Object::Texture(texture_type(cx, kind, given, span)?),
        BuiltinType::Buffer(kind) => Object::Buffer(buffer_type(cx, kind, given.first(), span)?),
        BuiltinType::RayQuery => Object::RayQuery { flags: types::argument_as_integer(cx, &given[0])? as u32 },
        BuiltinType::Patch { is_output } => {
            let element = data_argument(cx, &given[0], span)?.ty;
            Object::Patch {
                is_output,
                element,
                length: count_argument(cx, given.get(1), PATCH_POINTS, "a patch's length", span)?,
            }
        }
        BuiltinType::Stream(topology) => Object::Stream { topology, element: data_argument(cx, &given[0], span)?.ty },
        BuiltinType::BufferPointer => {
            let pointee = types::argument_as_type(cx, &given[0]).ty;
            templates::complete_later(cx, pointee, span);
            let alignment = given.get(1).map_or(Some(0), |argument| types::argument_as_integer(cx, argument))?;
            let alignment = if alignment == 0 { 0 } else { require::valid_alignment(cx, alignment, span)? };
            (pointee != Type::ERROR).then_some(Object::BufferPointer { pointee, alignment })?
        }
        _ => Object::AccelerationStructure,
    })
}

/// Resolves a template argument that must be plain data.
fn data_argument<'a>(cx: &mut Context<'a>, argument: &'a ast::TemplateArgument, span: Span) -> Option<Declared> {
    let declared = types::argument_as_type(cx, argument);
    let mut ty = require::storable(cx, declared.ty, span);
    let summary = cx.types().summary(ty);
    if summary.has_object || summary.has_opaque || matches!(cx.types().kind(ty), TypeKind::Array { length: None, .. }) {
        ty = require::refuse_type(
            cx,
            ty,
            span,
            format!("`{}` is not plain data, so it cannot be an element", cx.type_name(ty)),
        );
    }
    (ty != Type::ERROR).then_some(declared)
}

fn texture_type<'a>(
    cx: &mut Context<'a>,
    kind: TextureKind,
    given: &'a [ast::TemplateArgument],
    span: Span,
) -> Option<Texture> {
    let texel = match given.first() {
        Some(argument) => data_argument(cx, argument, span)?.ty,
        None => Type::vector(Scalar::Float, 4),
    };
    // Vulkan takes the number of samples from the image.
    if let Some(samples) = given.get(1) {
        types::argument_as_integer(cx, samples)?;
    }
    let types = cx.types();
    let is_subpass = kind.dimension == Dimension::Subpass;
    let fits = (1..=4).contains(&types.summary(texel).leaves) && (texel.numeric().is_some() || !is_subpass);
    if !fits || !types.first_scalar(texel).is_some_and(|scalar| is_made_of(cx, texel, scalar)) {
        let message = format!("`{}` cannot be a texel", cx.type_name(texel));
        cx.error(span, message).help("a texel is one to four scalars of one type, such as `float4` or `uint`");
        return None;
    }
    Some(Texture { kind, texel, qualifiers: Qualifiers::NONE })
}

/// Whether every scalar in `ty` is stored as `scalar` is.
fn is_made_of(cx: &Context, ty: Type, scalar: Scalar) -> bool {
    match cx.types().as_struct(cx.types().innermost(ty)) {
        Some(definition) => definition
            .fields
            .iter()
            .all(|field| !matches!(field.kind, FieldKind::Bits(_)) && is_made_of(cx, field.ty, scalar)),
        None => cx.types().first_scalar(ty).map(Scalar::kind) == Some(scalar.kind()),
    }
}

fn buffer_type<'a>(
    cx: &mut Context<'a>,
    kind: BufferKind,
    argument: Option<&'a ast::TemplateArgument>,
    span: Span,
) -> Option<Buffer> {
    let Some(argument) = argument else {
        return Some(Buffer { kind, element: Type::UINT, order: MatrixOrder::default(), qualifiers: Qualifiers::NONE });
    };
    let declared = data_argument(cx, argument, span)?;
    let element = declared.ty;
    if !kind.is_array() && cx.types().as_struct(element).is_none() {
        cx.error(span, format!("a `{}` holds a struct, not `{}`", kind.name(), cx.type_name(element)));
        return None;
    }
    // The matrix order is part of the type only where the elements are matrices.
    let order = match argument {
        _ if !cx.types().is_made_of_matrices(element) => MatrixOrder::default(),
        ast::TemplateArgument::Type(name) => types::matrix_order(cx, &name.spec, declared),
        ast::TemplateArgument::Value(_) => declared.order.unwrap_or(cx.options.matrix_order),
    };
    Some(Buffer { kind, element, order, qualifiers: Qualifiers::NONE })
}

/// How many template arguments `builtin` takes.
pub(in crate::front::check) fn template_arity(builtin: BuiltinType) -> std::ops::RangeInclusive<usize> {
    match builtin {
        BuiltinType::Vector => 0..=2,
        BuiltinType::Matrix => 0..=3,
        BuiltinType::Texture(kind) => 0..=1 + usize::from(kind.multisampled),
        BuiltinType::Buffer(BufferKind::ByteAddress(_)) => 0..=0,
        BuiltinType::Buffer(_) | BuiltinType::Stream(_) => 1..=1,
        BuiltinType::RayQuery | BuiltinType::BufferPointer => 1..=2,
        BuiltinType::Patch { .. } => 2..=2,
        BuiltinType::Spirv(SpirvTemplate::Type) => 3..=usize::MAX,
        BuiltinType::Spirv(SpirvTemplate::OpaqueType) => 1..=usize::MAX,
        BuiltinType::Spirv(SpirvTemplate::IntegralConstant) => 2..=2,
        BuiltinType::Spirv(_) | BuiltinType::ResultId => 1..=1,
        BuiltinType::Unsupported => 0..=usize::MAX,
        _ => 0..=0,
    }
}

//! Types as they are written, to types.

use super::Checker;
use super::lookup::{Found, TemplateArguments};
use super::scopes::{Declared, Entity, Wanted};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::syntax::ast::{self, Modifier};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::{BufferKind, TextureKind};
use crate::language::types::{Buffer, BuiltinType, FieldKind, Numeric, Object, Scalar, Shape, Texture, Type, TypeKind};

/// The most control points that a patch may have.
const PATCH_POINTS: u32 = 32;

impl<'a> Checker<'a> {
    pub(super) fn resolve_spec(&mut self, spec: &'a ast::TypeSpec) -> Declared {
        let mut declared = match &spec.kind {
            ast::TypeSpecKind::Name(name) => {
                let found = self.resolve_name(*name, None, Wanted::ScopeLike);
                self.expect_type(found, spec.span)
            }
            ast::TypeSpecKind::Path(path) => {
                let found = self.resolve_path(path, Wanted::ScopeLike);
                self.expect_type(found, spec.span)
            }
            ast::TypeSpecKind::Struct(definition) => Declared::plain(self.struct_spec(definition)),
            ast::TypeSpecKind::Enum(definition) => Declared::plain(self.enum_spec(definition)),
            ast::TypeSpecKind::Of(value) => {
                let value = self.unevaluated(|this| this.inferred(value));
                Declared::plain(self.type_of(value))
            }
        };
        let modifiers = spec.modifiers;
        if modifiers.has(Modifier::Unsigned) {
            declared.ty = self.unsigned(declared.ty, spec.span);
        }
        if modifiers.has(Modifier::RowMajor) {
            declared.order = Some(MatrixOrder::RowMajor);
        } else if modifiers.has(Modifier::ColumnMajor) {
            declared.order = Some(MatrixOrder::ColumnMajor);
        }
        declared.is_const |= modifiers.has(Modifier::Const);
        declared
    }

    /// How a matrix that is declared with `spec` lies in memory.
    pub(super) fn matrix_order(&self, spec: &ast::TypeSpec, declared: Declared) -> MatrixOrder {
        declared.order.or(spec.pragma_order).unwrap_or(self.options.matrix_order)
    }

    pub(super) fn is_auto(&self, spec: &ast::TypeSpec) -> bool {
        matches!(spec.kind, ast::TypeSpecKind::Name(name) if self.text(name.symbol) == "auto")
    }

    pub(super) fn resolve_type_name(&mut self, name: &'a ast::TypeName) -> Declared {
        let declared = self.resolve_spec(&name.spec);
        Declared { ty: self.with_dimensions(declared.ty, &name.dimensions), ..declared }
    }

    pub(super) fn expect_type(&mut self, found: Found, span: Span) -> Declared {
        match found {
            Found::Entity(Entity::Type(declared)) => return declared,
            Found::Entity(Entity::Error) => {}
            _ => self.reject(span, format!("`{}` is not a type", self.sources.text(span))),
        }
        Declared::ERROR
    }

    fn unsigned(&mut self, ty: Type, span: Span) -> Type {
        match ty.numeric() {
            Some(Numeric { scalar, shape }) if scalar.is_integer() => {
                Type::new(crate::language::types::rules::common_scalar(scalar, Scalar::Min16Uint), shape)
            }
            _ => self.bad_type(ty, span, "only an integer type can be `unsigned`"),
        }
    }

    /// Reports `message`, unless `ty` has been reported already.
    pub(super) fn bad_type(&mut self, ty: Type, span: Span, message: impl Into<String>) -> Type {
        if ty != Type::ERROR {
            self.error(span, message);
        }
        Type::ERROR
    }

    pub(super) fn with_dimensions(&mut self, mut ty: Type, dimensions: &'a [ast::Dimension]) -> Type {
        for dimension in dimensions.iter().rev() {
            ty = self.storable(ty, dimension.span);
            if matches!(self.types().kind(ty), TypeKind::Array { length: None, .. }) {
                return self.bad_type(ty, dimension.span, "only an array's first length can be left out");
            }
            let length = match &dimension.length {
                Some(length) => match self.constant_integer(length, "an array's length") {
                    Some(value @ 1..) => Some(u32::try_from(value).unwrap_or(u32::MAX)),
                    Some(value) => {
                        return self.bad_type(
                            ty,
                            length.span,
                            format!("an array's length must be positive, and this is {value}"),
                        );
                    }
                    None => return Type::ERROR,
                },
                None => None,
            };
            let array = self.program.types.array(ty, length);
            ty = self.within_limits(array, dimension.span);
        }
        ty
    }

    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Type {
        let summary = self.types().summary(ty);
        if summary.leaves.max(summary.parts) > limits::TYPE_SCALARS {
            return self.bad_type(
                ty,
                span,
                format!("this type is too large: the limit is {} scalars", limits::TYPE_SCALARS),
            );
        }
        if summary.depth as usize > limits::TYPE_DEPTH {
            return self.bad_type(
                ty,
                span,
                format!("types nest too deeply: the limit is {} levels", limits::TYPE_DEPTH),
            );
        }
        ty
    }

    /// `ty`, if a variable can have it.
    pub(super) fn storable(&mut self, ty: Type, span: Span) -> Type {
        match self.types().kind(ty) {
            TypeKind::Struct(id) if self.is_interface(id) => self.bad_type(
                ty,
                span,
                format!("`{}` is an interface, and Vulkan has no dynamic dispatch; use a template", self.type_name(ty)),
            ),
            _ => self.complete_type(ty, span),
        }
    }

    pub(super) fn is_matrix(&self, ty: Type) -> bool {
        matches!(self.types().innermost(ty).numeric(), Some(Numeric { shape: Shape::Matrix { .. }, .. }))
    }

    pub(super) fn complete_type(&mut self, ty: Type, span: Span) -> Type {
        match self.types().kind(ty) {
            TypeKind::Void => self.bad_type(ty, span, "`void` has no values, so nothing can have this type"),
            TypeKind::Struct(id) if !self.types().structs[id].is_complete => {
                self.bad_type(ty, span, format!("`{}` is not defined yet", self.type_name(ty)))
            }
            _ => ty,
        }
    }

    /// The type that a template argument names. The parser cannot always tell a qualified type from a value.
    pub(super) fn argument_as_type(&mut self, argument: &'a ast::TemplateArgument) -> Declared {
        let value = match argument {
            ast::TemplateArgument::Type(name) => return self.resolve_type_name(name),
            ast::TemplateArgument::Value(value) => value,
        };
        let found = match &value.kind {
            ast::ExprKind::Name(name) => self.resolve_name(*name, None, Wanted::ScopeLike),
            ast::ExprKind::Path(path) => self.resolve_path(path, Wanted::ScopeLike),
            _ => return Declared::plain(self.bad_type(Type::VOID, value.span, "expected a type")),
        };
        self.expect_type(found, value.span)
    }

    pub(super) fn argument_as_integer(&mut self, argument: &'a ast::TemplateArgument) -> Option<i64> {
        match argument {
            ast::TemplateArgument::Value(value) => self.constant_integer(value, "a template argument"),
            ast::TemplateArgument::Type(name) => {
                self.error(name.spec.span, "expected a constant, found a type");
                None
            }
        }
    }

    fn count_argument(
        &mut self,
        argument: Option<&'a ast::TemplateArgument>,
        most: u32,
        what: &str,
        span: Span,
    ) -> Option<u32> {
        let Some(argument) = argument else { return Some(most) };
        let value = self.argument_as_integer(argument)?;
        let count = u32::try_from(value).ok().filter(|count| (1..=most).contains(count));
        if count.is_none() {
            self.error(span, format!("{what} must be from 1 to {most}, and this is {value}"));
        }
        count
    }

    pub(super) fn builtin_type(
        &mut self,
        builtin: BuiltinType,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
    ) -> Type {
        let (span, given) = (name.span, arguments.unwrap_or_default());
        let expected = template_arity(builtin);
        if !expected.contains(&given.len()) {
            let (text, count) = (
                self.text(name.symbol),
                if given.len() < *expected.start() { expected.start() } else { expected.end() },
            );
            let plural = if *count == 1 { "" } else { "s" };
            return self.bad_type(
                Type::VOID,
                span,
                format!("`{text}` takes {count} template argument{plural}, not {}", given.len()),
            );
        }
        let object = match builtin {
            BuiltinType::Numeric(numeric) => return self.numeric_type(numeric, span),
            BuiltinType::Void => return Type::VOID,
            BuiltinType::String => return Type::STRING,
            BuiltinType::RayDesc => return self.builtins.ray_desc,
            BuiltinType::TriangleAttributes => return self.builtins.triangle_attributes,
            BuiltinType::Auto => {
                return self.bad_type(Type::VOID, span, "`auto` is only for a variable that has an initializer");
            }
            BuiltinType::Unsupported => {
                return self.bad_type(Type::VOID, span, format!("`{}` is not supported", self.text(name.symbol)));
            }
            BuiltinType::Vector | BuiltinType::Matrix => {
                return self.shaped_type(builtin, given, span).unwrap_or(Type::ERROR);
            }
            _ => self.object_type(builtin, given, span),
        };
        object.map_or(Type::ERROR, |object| self.program.types.object(object))
    }

    fn numeric_type(&mut self, numeric: Numeric, span: Span) -> Type {
        let scalar = match (numeric.scalar, self.options.native_16bit) {
            (Scalar::Half | Scalar::Min16Float, true) => Scalar::Float16,
            (Scalar::Min16Int, true) => Scalar::Int16,
            (Scalar::Min16Uint, true) => Scalar::Uint16,
            (Scalar::Float16 | Scalar::Int16 | Scalar::Uint16, false) => {
                self.error(span, format!("`{numeric}` needs 16-bit types")).help("compile with `-enable-16bit-types`");
                return Type::ERROR;
            }
            (scalar, _) => scalar,
        };
        Type::new(scalar, numeric.shape)
    }

    fn shaped_type(&mut self, builtin: BuiltinType, given: &'a [ast::TemplateArgument], span: Span) -> Option<Type> {
        let element = given.first().map_or(Type::FLOAT, |argument| self.argument_as_type(argument).ty);
        let Some(Numeric { scalar, shape: Shape::Scalar }) = element.numeric() else {
            return Some(self.bad_type(
                element,
                span,
                format!("the components must be scalars, not `{}`", self.type_name(element)),
            ));
        };
        let first = self.count_argument(given.get(1), 4, "the number of components", span)? as u8;
        if builtin == BuiltinType::Vector {
            return Some(Type::vector(scalar, first));
        }
        let columns = self.count_argument(given.get(2), 4, "the number of columns", span)? as u8;
        Some(Type::new(scalar, Shape::Matrix { rows: first, columns }))
    }

    fn object_type(&mut self, builtin: BuiltinType, given: &'a [ast::TemplateArgument], span: Span) -> Option<Object> {
        Some(match builtin {
            BuiltinType::Sampler { comparison } => Object::Sampler { comparison },
            BuiltinType::Texture(kind) => Object::Texture(self.texture_type(kind, given, span)?),
            BuiltinType::Buffer(kind) => Object::Buffer(self.buffer_type(kind, given.first(), span)?),
            BuiltinType::RayQuery => Object::RayQuery { flags: self.argument_as_integer(&given[0])? as u32 },
            BuiltinType::Patch { is_output } => {
                let element = self.data_argument(&given[0], span)?.ty;
                Object::Patch {
                    is_output,
                    element,
                    length: self.count_argument(given.get(1), PATCH_POINTS, "a patch's length", span)?,
                }
            }
            BuiltinType::Stream(topology) => {
                Object::Stream { topology, element: self.data_argument(&given[0], span)?.ty }
            }
            BuiltinType::BufferPointer => {
                let pointee = self.argument_as_type(&given[0]).ty;
                let alignment = given.get(1).map_or(Some(0), |argument| self.argument_as_integer(argument))?;
                let alignment = if alignment == 0 { 0 } else { self.alignment(alignment, span)? };
                (pointee != Type::ERROR).then_some(Object::BufferPointer { pointee, alignment })?
            }
            _ => Object::AccelerationStructure,
        })
    }

    pub(super) fn alignment(&mut self, bytes: i64, span: Span) -> Option<u32> {
        let alignment = u32::try_from(bytes).ok().filter(|bytes| bytes.is_power_of_two());
        if alignment.is_none() {
            self.error(span, format!("an alignment must be a power of two, and this is {bytes}"));
        }
        alignment
    }

    /// A template argument that must be plain data.
    fn data_argument(&mut self, argument: &'a ast::TemplateArgument, span: Span) -> Option<Declared> {
        let declared = self.argument_as_type(argument);
        let mut ty = self.storable(declared.ty, span);
        if self.types().summary(ty).has_object || matches!(self.types().kind(ty), TypeKind::Array { length: None, .. })
        {
            ty = self.bad_type(
                ty,
                span,
                format!("`{}` is not plain data, so it cannot be an element", self.type_name(ty)),
            );
        }
        (ty != Type::ERROR).then_some(declared)
    }

    fn texture_type(&mut self, kind: TextureKind, given: &'a [ast::TemplateArgument], span: Span) -> Option<Texture> {
        let texel = match given.first() {
            Some(argument) => self.data_argument(argument, span)?.ty,
            None => Type::vector(Scalar::Float, 4),
        };
        // Vulkan takes the number of samples from the image.
        if let Some(samples) = given.get(1) {
            self.argument_as_integer(samples)?;
        }
        let types = self.types();
        let is_subpass = kind.dimension == crate::gpu::resource::Dimension::Subpass;
        let fits = (1..=4).contains(&types.summary(texel).leaves) && (texel.numeric().is_some() || !is_subpass);
        if !fits || !types.first_scalar(texel).is_some_and(|scalar| self.is_made_of(texel, scalar)) {
            let message = format!("`{}` cannot be a texel", self.type_name(texel));
            self.error(span, message).help("a texel is one to four scalars of one type, such as `float4` or `uint`");
            return None;
        }
        Some(Texture { kind, texel })
    }

    fn is_made_of(&self, ty: Type, scalar: Scalar) -> bool {
        match self.types().as_struct(self.types().innermost(ty)) {
            Some(definition) => definition
                .fields
                .iter()
                .all(|field| !matches!(field.kind, FieldKind::Bits(_)) && self.is_made_of(field.ty, scalar)),
            None => self.types().first_scalar(ty).map(Scalar::kind) == Some(scalar.kind()),
        }
    }

    fn buffer_type(
        &mut self,
        kind: BufferKind,
        argument: Option<&'a ast::TemplateArgument>,
        span: Span,
    ) -> Option<Buffer> {
        let Some(argument) = argument else {
            return Some(Buffer { kind, element: Type::UINT, order: MatrixOrder::default() });
        };
        let declared = self.data_argument(argument, span)?;
        let element = declared.ty;
        if !kind.is_array() && self.types().as_struct(element).is_none() {
            self.error(span, format!("a `{}` holds a struct, not `{}`", kind.name(), self.type_name(element)));
            return None;
        }
        // Buffers of anything but matrices are one type whatever the order.
        let order = match argument {
            _ if !self.is_matrix(element) => MatrixOrder::default(),
            ast::TemplateArgument::Type(name) => self.matrix_order(&name.spec, declared),
            ast::TemplateArgument::Value(_) => declared.order.unwrap_or(self.options.matrix_order),
        };
        Some(Buffer { kind, element, order })
    }
}

fn template_arity(builtin: BuiltinType) -> std::ops::RangeInclusive<usize> {
    match builtin {
        BuiltinType::Vector => 0..=2,
        BuiltinType::Matrix => 0..=3,
        BuiltinType::Texture(kind) => 0..=1 + usize::from(kind.multisampled),
        BuiltinType::Buffer(BufferKind::ByteAddress(_)) => 0..=0,
        BuiltinType::Buffer(_) | BuiltinType::Stream(_) => 1..=1,
        BuiltinType::RayQuery | BuiltinType::BufferPointer => 1..=2,
        BuiltinType::Patch { .. } => 2..=2,
        BuiltinType::Unsupported => 0..=usize::MAX,
        _ => 0..=0,
    }
}

//! Checks `base.member` and `base[index]`: fields, swizzles, elements and texels.

use super::swizzle::SwizzleError;
use super::{BodyChecker, swizzle};
use crate::base::source::Span;
use crate::base::symbol::word;
use crate::front::check::names::{Entity, ScopeId, Wanted};
use crate::front::check::resolve::Found;
use crate::front::check::{declare, resolve};
use crate::front::syntax::ast;
use crate::front::typed::{ExprId, ExprKind};
use crate::gpu::number::Number;
use crate::gpu::resource::{BufferKind, Dimension};
use crate::language::intrinsics;
use crate::language::types::{FieldKind, Heap, Numeric, Object, Scalar, Shape, Texture, Type, TypeKind, rules};
use crate::options::LanguageVersion;

impl<'a> BodyChecker<'_, 'a> {
    pub(super) fn buffer_contents(&mut self, buffer: ExprId) -> ExprId {
        let ty = match self.types().as_object(self.type_of(buffer)) {
            Some(Object::Buffer(buffer)) if buffer.kind.is_array() => self.cx.program.types.array(buffer.element, None),
            Some(Object::Buffer(buffer)) => buffer.element,
            _ => Type::ERROR,
        };
        self.add(ExprKind::Contents(buffer), ty, self.span_of(buffer))
    }

    /// Checks what stands before a dot. A `ConstantBuffer` stands for its contents there.
    pub(super) fn receiver(&mut self, source: &'a ast::Expr) -> ExprId {
        let base = self.expr(source);
        match self.types().as_object(self.type_of(base)) {
            Some(Object::Buffer(buffer)) if !buffer.kind.is_array() => self.buffer_contents(base),
            _ => base,
        }
    }

    pub(super) fn member(
        &mut self,
        base: &'a ast::Expr,
        owner: Option<&'a ast::Path>,
        member: &'a ast::Segment,
        span: Span,
    ) -> ExprId {
        let base = self.receiver(base);
        if let Some(numeric) = self.type_of(base).numeric() {
            return self.swizzle(base, numeric, member.name, span);
        }
        let length = match self.types().kind(self.type_of(base)) {
            TypeKind::Array { length, .. } if self.cx.options.version == LanguageVersion::V2016 => length,
            TypeKind::Object(Object::Patch { length, .. }) => Some(length),
            _ => None,
        };
        if let Some(length) = length
            && self.cx.text(member.name.symbol) == "Length"
        {
            return self.literal(Number::u32(length), Type::UINT, span);
        }
        let found = self.struct_member(base, owner, member);
        self.member_value(base, found, member.name, span)
    }

    pub(super) fn member_value(&mut self, base: ExprId, found: Found, name: ast::Name, span: Span) -> ExprId {
        match found {
            Found::Entity(Entity::Field { owner, index, part }) => self.field(base, owner, index, part, span),
            found => self.value_of(found, name.span),
        }
    }

    pub(super) fn struct_member(
        &mut self,
        base: ExprId,
        owner: Option<&'a ast::Path>,
        member: &'a ast::Segment,
    ) -> Found<'a> {
        let (ty, name) = (self.type_of(base), member.name);
        let own = if self.types().as_struct(ty).is_some() { declare::members_of(self.cx, ty, name.span) } else { None };
        let scope = match (owner, own) {
            (Some(owner), Some(own)) => match self.qualifying_scope(owner, own, ty) {
                None => return Found::Entity(Entity::Error),
                scope => scope,
            },
            _ => own,
        };
        match scope.and_then(|scope| self.cx.scopes.member(scope, name.symbol, Wanted::Anything)) {
            Some(binding) => {
                return resolve::apply_arguments(self.cx, binding.entity, scope, name, member.arguments.as_deref());
            }
            None if ty != Type::ERROR && !self.cx.declarations.is_abandoned(ty) => {
                self.report_no_member(ty, scope, name)
            }
            None => {}
        }
        Found::Entity(Entity::Error)
    }

    /// The scope of `Base` in `object.Base::member`.
    fn qualifying_scope(&mut self, owner: &'a ast::Path, own: ScopeId, ty: Type) -> Option<ScopeId> {
        let scope = resolve::find_scope(self.cx, owner)?;
        if !self.cx.scopes.with_imports(own).contains(&scope) {
            self.cx.error(owner.span, format!("`{}` does not derive from this", self.cx.type_name(ty)));
            return None;
        }
        Some(scope)
    }

    pub(super) fn report_no_member(&mut self, ty: Type, scope: Option<ScopeId>, name: ast::Name) {
        let (text, type_name) = (self.cx.text(name.symbol), self.cx.type_name(ty));
        let names: Vec<&str> = match (scope, self.types().as_object(ty)) {
            _ if !self.cx.shows_next_error() => Vec::new(),
            (Some(scope), _) => {
                self.cx.scopes.names_in(scope, Wanted::Anything).into_iter().map(|name| self.cx.text(name)).collect()
            }
            (_, Some(object)) => {
                intrinsics::all().filter(|row| row.receiver.accepts(object)).map(|row| row.name).collect()
            }
            _ => Vec::new(),
        };
        let help = match self.types().kind(ty) {
            _ if names.contains(&text) => Some(format!("`{text}` is a method; call it with `(...)`")),
            TypeKind::Array { .. } => Some("take one element first, with `[index]`".into()),
            TypeKind::Object(Object::HeapEntry(_)) => {
                Some("assign it to a variable of the resource's type first".into())
            }
            TypeKind::Object(Object::Buffer(buffer)) if self.types().as_struct(buffer.element).is_some() => {
                Some("for a member of an element, write `buffer[index].member`".into())
            }
            _ => None,
        };
        let report = self.cx.error(name.span, format!("`{type_name}` has no member `{text}`")).suggest(text, names);
        if report.help.is_empty() {
            report.help.extend(help);
        }
    }

    pub(super) fn field(&mut self, base: ExprId, owner: Type, index: u32, part: u32, span: Span) -> ExprId {
        let base = self.convert_unchecked(base, owner);
        let Some(field) = self.types().as_struct(owner).map(|definition| &definition.fields[index as usize]) else {
            return self.error_expr(span);
        };
        let bit_field = if let FieldKind::Bits(parts) = &field.kind {
            parts.get(part as usize).map(|part| (part.ty, part.bits))
        } else {
            None
        };
        let word = self.add(ExprKind::Field { base, index }, field.ty, span);
        bit_field.map_or(word, |(ty, bits)| self.add(ExprKind::Bits { word, bits }, ty, span))
    }

    fn swizzle(&mut self, base: ExprId, numeric: Numeric, name: ast::Name, span: Span) -> ExprId {
        let text = self.cx.text(name.symbol);
        let problem = match swizzle::parse(text, numeric.shape) {
            Ok(picks) => {
                let ty = Type::new(numeric.scalar, Shape::of_length(picks.as_slice().len() as u8));
                return self.add(ExprKind::Swizzle { base, picks }, ty, span);
            }
            Err(problem) => problem,
        };
        let components = match numeric.shape {
            Shape::Matrix { rows, columns } => {
                format!("its components are `_m00` to `_m{}{}`, or `_11` to `_{rows}{columns}`", rows - 1, columns - 1)
            }
            shape => format!(
                "its components are `{}`, or `{}`",
                &"xyzw"[..shape.components() as usize],
                &"rgba"[..shape.components() as usize]
            ),
        };
        let message = match problem {
            SwizzleError::NotASwizzle => format!("`{numeric}` has no member `{text}`"),
            SwizzleError::MixedSets => format!("`{text}` mixes two ways to name components"),
            SwizzleError::TooLong => format!("`{text}` names more than four components"),
            SwizzleError::OutOfRange(component) => format!("`{numeric}` has no component `{component}`"),
        };
        self.cx.error(name.span, message).help(components);
        self.error_expr(span)
    }

    pub(super) fn index(&mut self, base: &'a ast::Expr, index: &'a ast::Expr, span: Span) -> ExprId {
        let base = match &base.kind {
            ast::ExprKind::Name(name) => match resolve::find_name(self.cx, *name, None, Wanted::Anything) {
                Found::Heap(heap) => return self.heap_entry(heap, index, span),
                found => self.value_of(found, base.span),
            },
            // `texture.mips[level][coordinate]` and `texture.sample[index][coordinate]`.
            ast::ExprKind::Index { base: inner, index: level } => {
                let inner = match &inner.kind {
                    ast::ExprKind::Member { base: object, owner: None, member }
                        if member.name.symbol == word::SAMPLE || Some(member.name.symbol) == self.cx.builtins.mips =>
                    {
                        let object = self.receiver(object);
                        if let Some(texture) = self.sliced_texture(object, member.name) {
                            let (level, coordinate) = (self.expr(level), self.expr(index));
                            let level = self.convert(level, Type::UINT);
                            return self.texel(object, texture, coordinate, Some(level), span);
                        }
                        let found = self.struct_member(object, None, member);
                        Some(self.member_value(object, found, member.name, inner.span))
                    }
                    _ => None,
                };
                match inner {
                    Some(inner) => self.element(inner, level, base.span),
                    None => self.expr(base),
                }
            }
            _ => self.expr(base),
        };
        self.element(base, index, span)
    }

    fn sliced_texture(&self, object: ExprId, slicer: ast::Name) -> Option<Texture> {
        let Object::Texture(texture) = self.types().as_object(self.type_of(object))? else { return None };
        (if slicer.symbol == word::SAMPLE { texture.kind.multisampled } else { texture.kind.has_levels() })
            .then_some(texture)
    }

    fn heap_entry(&mut self, heap: Heap, index: &'a ast::Expr, span: Span) -> ExprId {
        let index = self.expr(index);
        let (index, ty) = (self.convert(index, Type::UINT), self.cx.program.types.object(Object::HeapEntry(heap)));
        self.add(ExprKind::Convert(index), ty, span)
    }

    fn element(&mut self, mut base: ExprId, index: &'a ast::Expr, span: Span) -> ExprId {
        let (ty, index) = (self.type_of(base), self.expr(index));
        let (element, length) = match self.types().kind(ty) {
            TypeKind::Array { element, length } => (element, length),
            TypeKind::Numeric(Numeric { scalar, shape: Shape::Vector(length) }) => {
                (Type::scalar(scalar), Some(length.into()))
            }
            TypeKind::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
                (Type::vector(scalar, columns), Some(rows.into()))
            }
            TypeKind::Object(Object::Patch { element, length, .. }) => (element, Some(length)),
            TypeKind::Object(Object::Texture(texture)) => return self.texel(base, texture, index, None, span),
            TypeKind::Object(Object::Buffer(buffer)) if matches!(buffer.kind, BufferKind::Structured(_)) => {
                base = self.buffer_contents(base);
                (buffer.element, None)
            }
            TypeKind::Error => return self.error_expr(span),
            _ => {
                return self
                    .call_user_operator("[]", &[base, index], span)
                    .unwrap_or_else(|| self.not_indexable(ty, span));
            }
        };
        let index = self.array_index(index);
        if let (Some(number), Some(length)) = (self.cx.program.known_number(index), length)
            && !(0..length.into()).contains(&number.as_i64())
            && !self.is_dead
            && !self.is_open_ended(base)
        {
            let message = format!("the index {number} is out of range for `{}`", self.cx.type_name(ty));
            self.cx.error(self.span_of(index), message).help(format!("indices count from 0 to {}", length - 1));
            return self.error_expr(span);
        }
        self.add(ExprKind::Index { base, index }, element, span)
    }

    /// As in C, a field that is an array of one may stand for a longer one.
    fn is_open_ended(&self, array: ExprId) -> bool {
        let expr = &self.cx.program.exprs[array];
        matches!(
            (&expr.kind, self.types().kind(expr.ty)),
            (ExprKind::Field { .. }, TypeKind::Array { length: Some(1), .. })
        )
    }

    fn not_indexable(&mut self, ty: Type, span: Span) -> ExprId {
        let help = match self.types().kind(ty) {
            TypeKind::Struct(_) => Some("name a field with `.`"),
            TypeKind::Object(Object::Buffer(buffer)) if matches!(buffer.kind, BufferKind::ByteAddress(_)) => {
                Some("use `Load(offset)` and `Store(offset, value)`")
            }
            _ => None,
        };
        self.cx
            .error(span, format!("`{}` cannot be indexed", self.cx.type_name(ty)))
            .help
            .extend(help.map(String::from));
        self.error_expr(span)
    }

    /// Converts an index, which may be any scalar, to an `int` or a `uint`.
    fn array_index(&mut self, index: ExprId) -> ExprId {
        let ty = self.type_of(index);
        match self.types().arithmetic(ty) {
            Some(numeric) if numeric.shape.components() == 1 => {
                self.convert_unchecked(index, if numeric.scalar.kind().is_signed() { Type::INT } else { Type::UINT })
            }
            _ => self.convert(index, Type::UINT),
        }
    }

    fn texel(
        &mut self,
        object: ExprId,
        texture: Texture,
        coordinate: ExprId,
        level: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        if matches!(texture.kind.dimension, Dimension::Cube | Dimension::Subpass) {
            return self.not_indexable(self.type_of(object), span);
        }
        // Vulkan takes either sign, so a signed coordinate needs no cast.
        let is_signed =
            rules::concrete(self.type_of(coordinate)).numeric().is_some_and(|numeric| numeric.scalar == Scalar::Int);
        let scalar = if is_signed { Scalar::Int } else { Scalar::Uint };
        let coordinate = self.convert(coordinate, Type::new(scalar, Shape::of_length(texture.kind.coordinate_lanes())));
        self.add(ExprKind::Texel { texture: object, coordinate, level }, texture.texel, span)
    }
}

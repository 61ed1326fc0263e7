//! Checks structs, classes and interfaces.

use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::attributes::Markings;
use crate::front::check::scopes::{Binding, Declared, Entity, ScopeId, Wanted};
use crate::front::syntax::ast::{self, Decl, Modifier};
use crate::gpu::layout::MatrixOrder;
use crate::language::types::{BitField, BitRange, Field, FieldKind, Scalar, Shape, StructId, Type, TypeKind};

pub(in crate::front::check) struct StructInfo {
    pub scope: ScopeId,
    pub is_interface: bool,
}

/// A field before it has its place.
pub(super) struct NewField<'a> {
    pub declarator: &'a ast::Declarator,
    pub ty: Type,
    pub order: MatrixOrder,
    pub markings: Markings,
}

impl<'a> Checker<'a> {
    pub(in crate::front::check) fn struct_spec(&mut self, source: &'a ast::Struct) -> Type {
        let Some(segment) = &source.name else {
            let (id, ty) = self.program.types.declare_struct(String::new(), source.span);
            return self.define_struct(id, ty, source);
        };
        let name = segment.name;
        if source.members.is_none()
            && let Some(found) = self.try_name(name, segment.arguments.as_deref(), Wanted::ScopeLike)
        {
            return self.expect_type(found, name.span).ty;
        }
        let earlier = self.scopes.own_here(name.symbol, Wanted::ScopeLike);
        if let Some(Binding { entity: Entity::Type(Declared { ty, .. }), .. }) = earlier
            && let TypeKind::Struct(id) = self.types().kind(ty)
            && !self.structs.contains_key(&id)
        {
            self.program.types.structs[id].span = name.span;
            return self.define_struct(id, ty, source);
        }
        let (id, ty) = self.program.types.declare_struct(self.text(name.symbol).into(), name.span);
        // The first definition stays, so that what uses it raises no further error.
        match earlier {
            Some(earlier) if earlier.entity != Entity::Error => self.redefinition(name, earlier.span),
            _ => self.declare(name, Entity::Type(Declared::plain(ty))),
        }
        self.define_struct(id, ty, source)
    }

    /// `typedef struct { ... } Name;`
    pub(super) fn name_anonymous(&mut self, ty: Type, name: ast::Name) {
        if let TypeKind::Struct(id) = self.types().kind(ty)
            && self.types().structs[id].name.is_empty()
        {
            self.program.types.structs[id].name = self.text(name.symbol).into();
        }
    }

    /// The scope of a struct's members. A built-in struct gets its own at first use.
    pub(in crate::front::check) fn struct_scope(&mut self, id: StructId, ty: Type) -> Option<ScopeId> {
        if let Some(info) = self.structs.get(&id) {
            return Some(info.scope);
        }
        let definition = &self.program.types.structs[id];
        let scope = definition.is_complete.then(|| self.scopes.add(ScopeId::ROOT, Some(ty)))?;
        for (index, field) in (0..).zip(&definition.fields) {
            if let Some(name) = self.symbols.get(&field.name) {
                self.scopes.bind_in(
                    scope,
                    name,
                    Binding { entity: Entity::Field { owner: ty, index, part: 0 }, span: field.span },
                );
            }
        }
        self.structs.insert(id, StructInfo { scope, is_interface: false });
        Some(scope)
    }

    pub(in crate::front::check) fn define_struct(&mut self, id: StructId, ty: Type, source: &'a ast::Struct) -> Type {
        let Some(members) = &source.members else { return ty };
        let parent = self.scopes.lasting();
        let scope = self.scopes.add(parent, Some(ty));
        for base in &source.bases {
            self.derive(id, scope, base);
        }
        self.structs.insert(id, StructInfo { scope, is_interface: source.is_interface });
        let (methods, _) = self.apart(scope, |this| {
            let mut methods = Vec::new();
            for member in members {
                match member {
                    Decl::Variables(variables) if !variables.spec.modifiers.has(Modifier::Static) => {
                        this.fields(id, ty, variables)
                    }
                    Decl::Function(function) => methods.extend(this.declare_function(function)),
                    Decl::Buffer(buffer) => this.reject(buffer.span, "a `cbuffer` cannot stand in a struct"),
                    other => this.declaration(other),
                }
            }
            methods
        });
        self.complete(id, ty, source.span);
        for method in methods {
            self.define_function(method);
        }
        ty
    }

    /// A struct past the limits keeps its fields' names, with no type, so that nothing larger is made of it.
    pub(super) fn complete(&mut self, id: StructId, ty: Type, span: Span) {
        self.program.types.complete_struct(id);
        if self.within_limits(ty, span) == Type::ERROR {
            self.program.types.structs[id].fields.iter_mut().for_each(|field| field.ty = Type::ERROR);
            self.program.types.complete_struct(id);
        }
    }

    fn derive(&mut self, id: StructId, scope: ScopeId, path: &'a ast::Path) {
        let found = self.resolve_path(path, Wanted::ScopeLike);
        let base = self.expect_type(found, path.span).ty;
        let base = self.complete_type(base, path.span);
        let TypeKind::Struct(base_id) = self.types().kind(base) else {
            self.bad_type(
                base,
                path.span,
                format!("`{}` is not a struct, so nothing can derive from it", self.type_name(base)),
            );
            return;
        };
        let members = self.struct_scope(base_id, base);
        self.scopes.scopes[scope].imports.extend(members);
        if self.is_interface(base_id) {
            return;
        }
        if !self.types().structs[id].fields.is_empty() {
            self.error(path.span, "a struct can derive from only one other").help("make the second a field");
            return;
        }
        let (name, order, attributes) = (self.type_name(base), Default::default(), Default::default());
        self.program.types.structs[id].fields.push(Field {
            name,
            span: path.span,
            ty: base,
            order,
            kind: FieldKind::Base,
            attributes,
        });
    }

    pub(in crate::front::check) fn is_interface(&self, id: StructId) -> bool {
        self.structs.get(&id).is_some_and(|info| info.is_interface)
    }

    fn fields(&mut self, id: StructId, owner: Type, source: &'a ast::Variables) {
        let declared = self.resolve_spec(&source.spec);
        for declarator in &source.declarators {
            if let Some(initializer) = &declarator.initializer {
                self.error(initializer.span, "a field cannot have a default value")
                    .help("give it its value where the struct is made");
            }
            let markings = self.markings(&source.attributes, source.spec.modifiers, &declarator.annotations);
            let ty = self.with_dimensions(declared.ty, &declarator.dimensions);
            let field = NewField { declarator, ty, order: self.matrix_order(&source.spec, declared), markings };
            let (index, part) = self.add_field(id, field);
            self.declare(declarator.name, Entity::Field { owner, index, part });
        }
    }

    /// Gives the field's index, and its place among the bit-fields there.
    pub(super) fn add_field(&mut self, id: StructId, field: NewField<'a>) -> (u32, u32) {
        let NewField { declarator, ty, order, markings } = field;
        let (name, span) = (self.text(declarator.name.symbol).to_string(), declarator.name.span);
        if let Some(storage) = markings.storage {
            self.error(storage.span, "this attribute is only for a global variable");
        }
        let mut ty = self.sized(ty, span);
        let mut kind = FieldKind::Plain;
        if let Some((word, width)) = declarator.bit_width.as_ref().and_then(|width| self.bit_width(ty, width)) {
            let mut part = BitField { name: name.clone(), ty, bits: BitRange { offset: 0, width } };
            let fields = &mut self.program.types.structs[id].fields;
            let index = fields.len().saturating_sub(1) as u32;
            if let Some(Field { ty: last, kind: FieldKind::Bits(parts), .. }) = fields.last_mut() {
                let used: u8 = parts.iter().map(|part| part.bits.width).sum();
                if *last == Type::scalar(word) && u32::from(used + width) <= word.kind().bits() {
                    part.bits.offset = used;
                    parts.push(part);
                    return (index, parts.len() as u32 - 1);
                }
            }
            (ty, kind) = (Type::scalar(word), FieldKind::Bits(vec![part]));
        }
        let fields = &mut self.program.types.structs[id].fields;
        fields.push(Field {
            name,
            span,
            ty,
            order: markings.order.unwrap_or(order),
            kind,
            attributes: markings.attributes,
        });
        (fields.len() as u32 - 1, 0)
    }

    /// The integer that holds a bit-field of `ty`, and its width.
    fn bit_width(&mut self, ty: Type, width: &'a ast::Expr) -> Option<(Scalar, u8)> {
        let bits = self.constant_integer(width, "a bit-field's width")?;
        let numeric =
            self.types().arithmetic(ty).filter(|numeric| numeric.shape == Shape::Scalar && !numeric.scalar.is_float());
        let Some(word) =
            numeric.map(|numeric| if numeric.scalar == Scalar::Bool { Scalar::Uint } else { numeric.scalar })
        else {
            self.bad_type(ty, width.span, format!("a bit-field must be an integer, not `{}`", self.type_name(ty)));
            return None;
        };
        if !(1..=word.kind().bits().into()).contains(&bits) {
            self.error(width.span, format!("this bit-field's width must be from 1 to {}", word.kind().bits()));
            return None;
        }
        Some((word, bits as u8))
    }
}

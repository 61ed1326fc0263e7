//! The source's types. In a buffer they have its offsets; elsewhere their members are packed.

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Word};

use super::declare;
use super::files::Files;
use crate::back::spirv::types::Declarations;
use crate::base::source::Span;
use crate::gpu::layout::{Layout, LayoutKind};
use crate::gpu::number::{Number, NumberKind};
use crate::ir;
use crate::language::types::{self, Numeric, Object, Scalar, Shape, Type, TypeKind};

const IS_PUBLIC: u32 = 3;

#[derive(Clone, Copy)]
enum Encoding {
    Boolean = 2,
    Float = 3,
    Signed = 4,
    Unsigned = 6,
}

#[derive(Clone, Copy)]
enum Tag {
    Class = 0,
    Structure = 1,
}

#[derive(Clone, Copy)]
pub(super) struct Described {
    pub id: Word,
    bits: u32,
}

struct Member<'t> {
    name: &'t str,
    span: Span,
    ty: Described,
    /// In bits.
    offset: u32,
}

pub(super) struct Types<'m> {
    source: &'m types::Types,
    unit: Word,
    known: FxHashMap<(Type, Option<*const Layout>), Described>,
}

impl<'m> Types<'m> {
    pub fn new(source: &'m types::Types, unit: Word) -> Self {
        Self { source, unit, known: FxHashMap::default() }
    }

    pub fn result(&mut self, out: &mut Declarations, files: &mut Files, ty: Type) -> Word {
        if ty == Type::VOID { out.ty(ir::Type::VOID) } else { self.get(out, files, ty, None).id }
    }

    /// For a buffer, or an array of them, `layout` is that of the contents.
    pub fn get(&mut self, out: &mut Declarations, files: &mut Files, ty: Type, layout: Option<&Layout>) -> Described {
        let layout = layout.filter(|_| ty.numeric().is_none());
        let key = (ty, layout.map(std::ptr::from_ref));
        if let Some(known) = self.known.get(&key) {
            return *known;
        }
        let described = match self.source.kind(ty) {
            TypeKind::Numeric(numeric) => self.numeric(out, files, numeric),
            TypeKind::Enum(id) => self.get(out, files, Type::scalar(self.source.enums[id].underlying), None),
            TypeKind::Array { element, length } if self.source.as_object(self.source.innermost(ty)).is_some() => {
                let element = self.get(out, files, element, layout);
                array(out, element, length)
            }
            TypeKind::Array { element, length } => self.array(out, files, element, length, layout),
            TypeKind::Struct(id) => self.structure(out, files, &self.source.structs[id], layout),
            TypeKind::Object(Object::Patch { element, length, .. }) => {
                self.array(out, files, element, Some(length), None)
            }
            TypeKind::Object(Object::BufferPointer { .. }) => self.get(out, files, Type::scalar(Scalar::Uint64), None),
            TypeKind::Object(Object::Buffer(buffer)) if layout.is_some() && buffer.kind.is_array() => {
                let elements = Member {
                    name: "",
                    span: Span::NONE,
                    ty: self.array(out, files, buffer.element, None, layout),
                    offset: 0,
                };
                self.composite(out, files, &self.source.name(ty), Span::NONE, &[elements], Some(0))
            }
            TypeKind::Object(Object::Buffer(buffer)) if layout.is_some() => {
                self.get(out, files, buffer.element, layout)
            }
            TypeKind::Object(Object::Texture(texture)) => {
                let (opaque, texel) = (self.opaque(out, files, ty), self.get(out, files, texture.texel, None));
                let [source, line, column] = files.operands(out, Span::NONE);
                let operands =
                    [out.writer.string("T"), texel.id, declare(out, Info::DebugInfoNone, &[]), source, line, column];
                let parameter = declare(out, Info::DebugTypeTemplateParameter, &operands);
                Described { id: declare(out, Info::DebugTypeTemplate, &[opaque.id, parameter]), bits: 0 }
            }
            _ => self.opaque(out, files, ty),
        };
        self.known.insert(key, described);
        described
    }

    /// The `@` marks a type as opaque.
    fn opaque(&self, out: &mut Declarations, files: &mut Files, ty: Type) -> Described {
        self.composite(out, files, &format!("@{}", self.source.name(ty)), Span::NONE, &[], None)
    }

    fn numeric(&mut self, out: &mut Declarations, files: &mut Files, Numeric { scalar, shape }: Numeric) -> Described {
        let kind = scalar.kind();
        let id = match shape {
            Shape::Matrix { rows, columns } if shape.is_true_matrix() => {
                // As in the code, HLSL's rows are the columns.
                let row = self.get(out, files, Type::vector(scalar, columns), None).id;
                let operands = [row, out.u32(rows.into()), out.number(Number::bool(true))];
                declare(out, Info::DebugTypeMatrix, &operands)
            }
            Shape::Scalar => {
                let encoding = match kind {
                    NumberKind::Bool => Encoding::Boolean,
                    _ if kind.is_float() => Encoding::Float,
                    _ if kind.is_signed() => Encoding::Signed,
                    _ => Encoding::Unsigned,
                };
                let operands =
                    [out.writer.string(scalar.name()), out.u32(kind.bits()), out.u32(encoding as u32), out.u32(0)];
                declare(out, Info::DebugTypeBasic, &operands)
            }
            _ if shape.components() == 1 => self.get(out, files, Type::scalar(scalar), None).id,
            _ => {
                let operands = [self.get(out, files, Type::scalar(scalar), None).id, out.u32(shape.components())];
                declare(out, Info::DebugTypeVector, &operands)
            }
        };
        Described { id, bits: kind.bits() * shape.components() }
    }

    fn array(
        &mut self,
        out: &mut Declarations,
        files: &mut Files,
        element: Type,
        length: Option<u32>,
        layout: Option<&Layout>,
    ) -> Described {
        let inner = match layout {
            Some(Layout { kind: LayoutKind::Array { element, .. }, .. }) => Some(&**element),
            _ => None,
        };
        let element = self.get(out, files, element, inner);
        array(out, element, length)
    }

    fn structure(
        &mut self,
        out: &mut Declarations,
        files: &mut Files,
        definition: &types::Struct,
        layout: Option<&Layout>,
    ) -> Described {
        let laid = match layout {
            Some(Layout { kind: LayoutKind::Struct { members, .. }, .. }) => &members[..],
            _ => &[],
        };
        let (mut members, mut end) = (Vec::new(), 0_u32);
        for (index, field) in definition.fields.iter().enumerate() {
            let mut ty = self.get(out, files, field.ty, laid.get(index).map(|member| &*member.layout));
            let mut offset = end;
            if let Some(member) = laid.get(index) {
                (offset, ty.bits) = (member.offset.saturating_mul(8), member.layout.size.saturating_mul(8));
            }
            end = end.max(offset.saturating_add(ty.bits));
            members.push(Member { name: &field.name, span: field.span, ty, offset });
        }
        self.composite(out, files, &definition.name, definition.span, &members, Some(end))
    }

    /// With no size it is opaque.
    fn composite(
        &self,
        out: &mut Declarations,
        files: &mut Files,
        name: &str,
        span: Span,
        members: &[Member],
        bits: Option<u32>,
    ) -> Described {
        let flags = out.u32(IS_PUBLIC);
        let (tag, size) = match bits {
            Some(bits) => (Tag::Structure, out.u32(bits)),
            None => (Tag::Class, declare(out, Info::DebugInfoNone, &[])),
        };
        let (name, [source, line, column]) = (out.writer.string(name), files.operands(out, span));
        let mut operands = vec![name, out.u32(tag as u32), source, line, column, self.unit, name, size, flags];
        for member in members {
            let (name, [source, line, column]) = (out.writer.string(member.name), files.operands(out, member.span));
            let fields =
                [name, member.ty.id, source, line, column, out.u32(member.offset), out.u32(member.ty.bits), flags];
            operands.push(declare(out, Info::DebugTypeMember, &fields));
        }
        Described { id: declare(out, Info::DebugTypeComposite, &operands), bits: bits.unwrap_or(0) }
    }
}

/// A length of 0 says that it has none.
fn array(out: &mut Declarations, element: Described, length: Option<u32>) -> Described {
    let length = length.unwrap_or(0);
    let operands = [element.id, out.u32(length)];
    Described { id: declare(out, Info::DebugTypeArray, &operands), bits: element.bits.saturating_mul(length) }
}

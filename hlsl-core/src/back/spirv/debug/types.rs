//! Describes the source's types to a debugger. In a buffer they have its offsets, and elsewhere their members are
//! packed.

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Word};

use super::declare;
use super::files::Files;
use crate::back::spirv::types::Declarations;
use crate::base::source::Span;
use crate::gpu::layout::{Layout, LayoutKind};
use crate::gpu::number::{Number, NumberKind};
use crate::ir::{self, SourceField, SourceType, SourceTypeId};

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
    /// The size is in bits.
    offset: u32,
}

pub(super) struct Types {
    unit: Word,
    known: FxHashMap<(SourceTypeId, Option<*const Layout>), Described>,
}

impl Types {
    pub fn new(unit: Word) -> Self {
        Self { unit, known: FxHashMap::default() }
    }

    pub fn result(&mut self, out: &mut Declarations, files: &mut Files, ty: Option<SourceTypeId>) -> Word {
        match ty {
            Some(ty) => self.get(out, files, ty, None).id,
            None => out.ty(ir::Type::VOID),
        }
    }

    /// For a buffer, or an array of them, `layout` is that of the contents.
    pub fn get(
        &mut self,
        out: &mut Declarations,
        files: &mut Files,
        ty: SourceTypeId,
        layout: Option<&Layout>,
    ) -> Described {
        let source = &out.ir.source_types[ty];
        let is_numeric =
            matches!(source, SourceType::Scalar { .. } | SourceType::Vector { .. } | SourceType::Matrix { .. });
        let layout = layout.filter(|_| !is_numeric);
        let key = (ty, layout.map(std::ptr::from_ref));
        if let Some(known) = self.known.get(&key) {
            return *known;
        }
        let described = match *source {
            SourceType::Scalar { name, kind } => scalar(out, name, kind),
            SourceType::Vector { component, length } => {
                let component = self.get(out, files, component, None);
                let operands = [component.id, out.u32(length.into())];
                Described {
                    id: declare(out, Info::DebugTypeVector, &operands),
                    bits: component.bits * u32::from(length),
                }
            }
            SourceType::Matrix { row, rows } => {
                // As in the code, the source's rows are SPIR-V's columns.
                let row = self.get(out, files, row, None);
                let operands = [row.id, out.u32(rows.into()), out.number(Number::bool(true))];
                Described { id: declare(out, Info::DebugTypeMatrix, &operands), bits: row.bits * u32::from(rows) }
            }
            SourceType::Array { element, length } if holds_buffers(out.ir, element) => {
                let element = self.get(out, files, element, layout);
                array(out, element, length)
            }
            SourceType::Array { element, length } => self.array(out, files, element, length, layout),
            SourceType::Struct { ref name, span, ref fields } => {
                let (members, bits) = self.members(out, files, fields, layout);
                self.composite(out, files, name, span, &members, Some(bits))
            }
            SourceType::Buffer { ref name, element, is_array: true } if layout.is_some() => {
                let ty = self.array(out, files, element, None, layout);
                self.composite(
                    out,
                    files,
                    name,
                    Span::NONE,
                    &[Member { name: "", span: Span::NONE, ty, offset: 0 }],
                    Some(0),
                )
            }
            SourceType::Buffer { element, .. } if layout.is_some() => self.get(out, files, element, layout),
            SourceType::Texture { ref name, texel } => {
                let (opaque, texel) = (self.opaque(out, files, name), self.get(out, files, texel, None));
                let [source, line, column] = files.operands(out, Span::NONE);
                let operands =
                    [out.writer.string("T"), texel.id, declare(out, Info::DebugInfoNone, &[]), source, line, column];
                let parameter = declare(out, Info::DebugTypeTemplateParameter, &operands);
                Described { id: declare(out, Info::DebugTypeTemplate, &[opaque.id, parameter]), bits: 0 }
            }
            SourceType::Buffer { ref name, .. } | SourceType::Opaque { ref name } => self.opaque(out, files, name),
        };
        self.known.insert(key, described);
        described
    }

    /// A name that starts with `@` marks a type as opaque.
    fn opaque(&self, out: &mut Declarations, files: &mut Files, name: &str) -> Described {
        self.composite(out, files, &format!("@{name}"), Span::NONE, &[], None)
    }

    fn array(
        &mut self,
        out: &mut Declarations,
        files: &mut Files,
        element: SourceTypeId,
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

    /// Describes each field, and gives the size of them all in bits.
    fn members<'t>(
        &mut self,
        out: &mut Declarations,
        files: &mut Files,
        fields: &'t [SourceField],
        layout: Option<&Layout>,
    ) -> (Vec<Member<'t>>, u32) {
        let laid = match layout {
            Some(Layout { kind: LayoutKind::Struct { members, .. }, .. }) => &members[..],
            _ => &[],
        };
        let (mut members, mut end) = (Vec::new(), 0_u32);
        for (index, field) in fields.iter().enumerate() {
            let mut ty = self.get(out, files, field.ty, laid.get(index).map(|member| &*member.layout));
            let mut offset = end;
            if let Some(member) = laid.get(index) {
                (offset, ty.bits) = (member.offset.saturating_mul(8), member.layout.size.saturating_mul(8));
            }
            end = end.max(offset.saturating_add(ty.bits));
            members.push(Member { name: &field.name, span: field.span, ty, offset });
        }
        (members, end)
    }

    /// A composite that is given no size is opaque.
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

fn scalar(out: &mut Declarations, name: &str, kind: NumberKind) -> Described {
    let encoding = match kind {
        NumberKind::Bool => Encoding::Boolean,
        _ if kind.is_float() => Encoding::Float,
        _ if kind.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    };
    let operands = [out.writer.string(name), out.u32(kind.bits()), out.u32(encoding as u32), out.u32(0)];
    Described { id: declare(out, Info::DebugTypeBasic, &operands), bits: kind.bits() }
}

fn holds_buffers(module: &ir::Module, ty: SourceTypeId) -> bool {
    match module.source_types[ty] {
        SourceType::Array { element, .. } => holds_buffers(module, element),
        ref other => matches!(other, SourceType::Buffer { .. }),
    }
}

/// A length of 0 tells the debugger that the array has no fixed length.
fn array(out: &mut Declarations, element: Described, length: Option<u32>) -> Described {
    let length = length.unwrap_or(0);
    let operands = [element.id, out.u32(length)];
    Described { id: declare(out, Info::DebugTypeArray, &operands), bits: element.bits.saturating_mul(length) }
}

//! Converts a program's types and their layouts into the public [`Data`].
//!
//! Structs with the same name, members and offsets are stored once, even if they come from different programs. A struct
//! is stored after every struct that it holds.

use rustc_hash::FxHashMap;

use super::{BitField, Data, DataKind, Member, Scalar, Struct};
use crate::base::source::{Sources, Span};
use crate::front::typed::{GlobalId, Program};
use crate::gpu::layout::{self, Layout, LayoutKind, MatrixOrder};
use crate::language::types::{FieldKind, Numeric, Shape, Type, TypeKind};

/// The structs of all the programs that are reflected together.
#[derive(Default)]
pub(super) struct StructTable {
    pub structs: Vec<Struct>,
    known: FxHashMap<StructKey, usize>,
}

/// What makes two structs the same, which is everything but their comments.
#[derive(PartialEq, Eq, Hash)]
struct StructKey {
    name: String,
    size: u32,
    members: Vec<(String, u32, Data, Vec<BitField>)>,
}

impl StructTable {
    /// Replaces a struct by one whose size is a multiple of `bytes`.
    pub fn pad(&mut self, data: &mut Data, bytes: u32) {
        if let DataKind::Struct(index) = &mut data.kind {
            data.size = data.size.next_multiple_of(bytes);
            *index = self.intern(Struct { size: data.size, ..self.structs[*index].clone() });
        }
    }

    fn intern(&mut self, definition: Struct) -> usize {
        let key = |it: &Member| (it.name.clone(), it.offset, it.data.clone(), it.bit_fields.clone());
        let members = definition.members.iter().map(key).collect();
        let key = StructKey { name: definition.name.clone(), size: definition.size, members };
        *self.known.entry(key).or_insert_with(|| {
            self.structs.push(definition);
            self.structs.len() - 1
        })
    }
}

/// Converts the types of one program, and adds their structs to the shared table.
pub(super) struct Describer<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    table: &'a mut StructTable,
    /// The index of each struct that has been converted, by the address of its layout. Layouts are shared and all
    /// outlive `'a`, so this keeps the walk linear.
    seen: FxHashMap<*const Layout, usize>,
}

impl<'a> Describer<'a> {
    pub fn new(program: &'a Program, sources: &'a Sources, table: &'a mut StructTable) -> Self {
        Self { program, sources, table, seen: FxHashMap::default() }
    }

    /// Describes `ty`. An anonymous struct takes the name `variable`.
    pub fn data(&mut self, ty: Type, layout: &'a Layout, variable: &str) -> Data {
        let kind = match (self.program.types.kind(ty), &layout.kind) {
            (TypeKind::Numeric(value), _) => numeric(value, layout),
            (_, LayoutKind::Scalar(kind)) => DataKind::Scalar(Scalar::of(*kind)),
            (TypeKind::Array { element: ty, .. }, LayoutKind::Array { element, length, stride }) => {
                let element = Box::new(self.data(ty, element, variable));
                DataKind::Array { element, length: length.unwrap_or(0), stride: *stride }
            }
            (TypeKind::Struct(_), _) => DataKind::Struct(self.structure(ty, layout, variable)),
            _ => DataKind::Address,
        };
        Data { size: layout.size, kind }
    }

    /// The contents of `$Globals`.
    pub fn loose(&mut self, globals: &[GlobalId], layout: &'a Layout) -> Data {
        let mut members = Vec::new();
        for (&id, placed) in globals.iter().zip(placed_members(layout)) {
            let global = &self.program.globals[id];
            members.extend(self.member(global.ty, global.span, placed));
        }
        let documentation = Some("The globals that stand in no `cbuffer`.".into());
        let index = self.table.intern(Struct { name: "Globals".into(), documentation, size: layout.size, members });
        Data { size: layout.size, kind: DataKind::Struct(index) }
    }

    fn structure(&mut self, ty: Type, layout: &'a Layout, variable: &str) -> usize {
        if let Some(&index) = self.seen.get(&std::ptr::from_ref(layout)) {
            return index;
        }
        let definition = self.program.types.as_struct(ty).expect("a struct");
        let mut members = Vec::new();
        for (field, placed) in definition.fields.iter().zip(placed_members(layout)) {
            let Some(mut member) = self.member(field.ty, field.span, placed) else { continue };
            if let FieldKind::Bits(parts) = &field.kind {
                if parts.iter().all(|part| part.is_padding()) {
                    continue;
                }
                for part in parts.iter().filter(|part| !part.is_padding()) {
                    let (offset, width) = (part.bits.offset, part.bits.width);
                    member.bit_fields.push(BitField { name: part.name.clone(), offset, width });
                }
            }
            members.push(member);
        }
        let name = if definition.name.is_empty() { variable } else { &definition.name }.to_owned();
        let documentation = self.sources.documentation(definition.span);
        let index = self.table.intern(Struct { name, documentation, size: layout.size, members });
        self.seen.insert(layout, index);
        index
    }

    /// Describes one member of a struct. A resource takes no bytes, so it gives `None`.
    fn member(&mut self, ty: Type, span: Span, placed: &'a layout::Member) -> Option<Member> {
        (!matches!(placed.layout.kind, LayoutKind::Opaque)).then(|| Member {
            name: placed.name.clone(),
            documentation: self.sources.documentation(span),
            offset: placed.offset,
            data: self.data(ty, &placed.layout, &placed.name),
            bit_fields: Vec::new(),
        })
    }
}

fn placed_members(layout: &Layout) -> &[layout::Member] {
    if let LayoutKind::Struct { members, .. } = &layout.kind { members } else { &[] }
}

fn numeric(Numeric { scalar, shape }: Numeric, layout: &Layout) -> DataKind {
    let scalar = Scalar::of(scalar.kind());
    match shape {
        Shape::Scalar => DataKind::Scalar(scalar),
        Shape::Vector(length) => DataKind::Vector(scalar, length),
        Shape::Matrix { rows, columns } => {
            // A matrix of one row or column is laid out as a vector. It is described as if each scalar were a stored
            // row or column.
            let (row_major, stride) = match layout.kind {
                LayoutKind::Matrix { order, stride, .. } => (order == MatrixOrder::RowMajor, stride),
                LayoutKind::Vector { stride, .. } => (columns == 1, stride),
                _ => (false, layout.size),
            };
            DataKind::Matrix { scalar, rows, columns, row_major, stride }
        }
    }
}

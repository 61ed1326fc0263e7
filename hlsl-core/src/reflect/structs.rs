//! Converts a program's types and their layouts into the public [`Data`].
//!
//! Structs with the same name, members and offsets are stored once, even if they come from different programs. A struct
//! is stored after every struct that it holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::values::ValueTable;
use super::{BitField, Data, DataKind, Member, Memory, Pointee, Scalar, Struct, Unbound};
use crate::base::source::{Sources, Span};
use crate::front::typed::{GlobalId, Program};
use crate::gpu::layout::{self, Layout, LayoutKind, MatrixOrder};
use crate::interface::layout::Layouts;
use crate::language::types::{EnumId, FieldKind, Numeric, Object, Shape, Type, TypeKind};
use crate::options::Options;

/// The types of all the programs that are reflected together.
#[derive(Default)]
pub(super) struct StructTable {
    pub structs: Vec<Struct>,
    known: FxHashMap<StructKey, usize>,
    pub unbound: Vec<Unbound>,
    pub pointees: Vec<Pointee>,
    /// The index of each pointee, by its signature.
    pub pointee_indices: FxHashMap<u64, usize>,
    pub values: ValueTable,
}

/// What is known of the types of one program.
pub(super) struct UnitTypes<'a> {
    pub layouts: Layouts<'a>,
    /// The index of each of its enums and pointees in the table.
    pub enums: FxHashMap<EnumId, usize>,
    pub pointees: FxHashMap<Type, Option<usize>>,
    /// The pointees that have an index, but no description yet.
    pub undescribed: Vec<(Type, usize)>,
    pub unbound: FxHashSet<(Type, Memory)>,
}

impl<'a> UnitTypes<'a> {
    pub fn new(program: &'a Program, options: &Options) -> Self {
        let (enums, pointees, undescribed, unbound) = Default::default();
        Self { layouts: Layouts::new(&program.types, options), enums, pointees, undescribed, unbound }
    }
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
pub(super) struct Describer<'a, 't> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub table: &'t mut StructTable,
    pub unit: &'t mut UnitTypes<'a>,
    /// The index of each struct that has been converted, by the address of its layout. Layouts are shared, and the
    /// interface or `unit` keeps each alive, so this keeps the walk linear.
    seen: FxHashMap<*const Layout, usize>,
}

impl<'a, 't> Describer<'a, 't> {
    pub fn new(
        program: &'a Program,
        sources: &'a Sources,
        table: &'t mut StructTable,
        unit: &'t mut UnitTypes<'a>,
    ) -> Self {
        Self { program, sources, table, unit, seen: FxHashMap::default() }
    }

    /// Describes `ty` as a part of the interface. An anonymous struct takes the name `variable`.
    pub fn data(&mut self, ty: Type, layout: &Layout, variable: &str) -> Data {
        let data = self.describe(ty, layout, variable);
        if let Some(index) = data.innermost().enumeration {
            self.table.values.enums[index].is_exported = true;
        }
        data
    }

    /// Like [`Self::data`], but an enum is not exported for being `ty`.
    pub fn describe(&mut self, ty: Type, layout: &Layout, variable: &str) -> Data {
        let (mut enumeration, mut pointee) = (None, None);
        let kind = match (self.program.types.kind(ty), &layout.kind) {
            (TypeKind::Numeric(value), _) => numeric(value, layout),
            (kind, LayoutKind::Scalar(stored)) => {
                if let TypeKind::Enum(id) = kind {
                    enumeration = self.unit.enums.get(&id).copied();
                }
                DataKind::Scalar(Scalar::of(*stored))
            }
            (TypeKind::Array { element: ty, .. }, LayoutKind::Array { element, length, stride }) => {
                let element = Box::new(self.describe(ty, element, variable));
                DataKind::Array { element, length: length.unwrap_or(0), stride: *stride }
            }
            (TypeKind::Struct(_), _) => DataKind::Struct(self.structure(ty, layout, variable)),
            (TypeKind::Object(Object::BufferPointer { pointee: ty, .. }), _) => {
                pointee = self.pointee(ty);
                DataKind::Address
            }
            _ => DataKind::Bytes,
        };
        Data { size: layout.size, kind, enumeration, pointee }
    }

    /// The contents of `$Globals`.
    pub fn loose(&mut self, globals: &[GlobalId], layout: &Layout) -> Data {
        let mut members = Vec::new();
        for (&id, placed) in globals.iter().zip(placed_members(layout)) {
            let global = &self.program.globals[id];
            members.extend(self.member(global.ty, global.span, placed));
        }
        let documentation = Some("The globals that stand in no `cbuffer`.".into());
        let index = self.table.intern(Struct { name: "Globals".into(), documentation, size: layout.size, members });
        Data::new(layout.size, DataKind::Struct(index))
    }

    fn structure(&mut self, ty: Type, layout: &Layout, variable: &str) -> usize {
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
    fn member(&mut self, ty: Type, span: Span, placed: &layout::Member) -> Option<Member> {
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

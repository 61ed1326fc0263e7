//! Converts values between the types that buffers hold and the IR's own.

use rspirv::dr::Operand;
use spirv::{Op as Core, Word};

use super::Emitter;
use crate::back::spirv::layouts::{is_opaque, stored};
use crate::back::spirv::writer::ids;
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder};
use crate::ir::Type;

/// `ty`, a scalar or vector, as a buffer holds it.
fn in_memory(ty: Type) -> Type {
    ty.with_kind(stored(ty.lane_kind()))
}

impl Emitter<'_, '_> {
    pub(super) fn zero(&mut self, ty: Type) -> Word {
        let ty = self.out.ty(ty);
        self.out.writer.intern(Core::ConstantNull, Some(ty), &[])
    }

    /// `part` is the part's type.
    pub(super) fn part_of(&mut self, whole: Word, part: Type, index: u32) -> Word {
        let part = self.out.ty(part);
        self.extract(part, whole, index)
    }

    /// `value`, as it was loaded, as a `ty`.
    pub(super) fn unpack(&mut self, value: Word, layout: &Layout, ty: Type) -> Word {
        let types = &self.out.ir.types;
        let mut parts = Vec::new();
        match &layout.kind {
            LayoutKind::Vector { component, length, stride } if *stride > component.bytes() => {
                let lanes: Vec<_> = (0..*length)
                    .map(|lane| self.part_of(value, Type::scalar(stored(*component)), lane.into()))
                    .collect();
                let vector = self.compute_from(Core::CompositeConstruct, in_memory(ty), &lanes);
                return self.convert(vector, in_memory(ty), ty);
            }
            LayoutKind::Scalar(_) | LayoutKind::Vector { .. } => return self.convert(value, in_memory(ty), ty),
            LayoutKind::Matrix { is_array: false, .. } => return value,
            &LayoutKind::Matrix { rows, columns, order, .. } => {
                let row = types.part(ty, 0);
                for index in 0..rows {
                    let vector = match order {
                        MatrixOrder::RowMajor => self.part_of(value, in_memory(row), index.into()),
                        MatrixOrder::ColumnMajor => {
                            self.across(value, Type::vector(stored(row.lane_kind()), rows), columns, index)
                        }
                    };
                    parts.push(self.convert(vector, in_memory(row), row));
                }
            }
            LayoutKind::Array { element, .. } => {
                for index in 0..types.part_count(ty) {
                    parts.push(self.unpack_part(value, index, element, types.part(ty, 0)));
                }
            }
            LayoutKind::Struct { members, .. } => {
                let arrangement = self.variables.layouts.arrangement(members);
                for (member, index) in members.iter().zip(0..) {
                    parts.push(self.unpack_part(
                        value,
                        arrangement.places[index as usize],
                        &member.layout,
                        types.part(ty, index),
                    ));
                }
            }
            LayoutKind::Address => return self.compute_from(Core::ConvertPtrToU, ty, &[value]),
            LayoutKind::Opaque => return self.zero(ty),
        }
        let ty = self.out.ty(ty);
        self.assemble(ty, ids(&parts))
    }

    fn unpack_part(&mut self, whole: Word, place: u32, layout: &Layout, ty: Type) -> Word {
        if is_opaque(layout) {
            return self.zero(ty);
        }
        let stored = self.variables.layouts.ty(self.out, layout);
        let part = self.extract(stored, whole, place);
        self.unpack(part, layout, ty)
    }

    /// The vector of one lane of each of the `count` vectors in an array.
    fn across(&mut self, array: Word, vector: Type, count: u8, lane: u8) -> Word {
        let mut lanes = Vec::new();
        for index in 0..count {
            let part = self.part_of(array, vector, index.into());
            lanes.push(self.part_of(part, Type::scalar(vector.lane_kind()), lane.into()));
        }
        self.compute_from(Core::CompositeConstruct, Type::vector(vector.lane_kind(), count), &lanes)
    }

    /// `value`, a `ty`, as it is to be stored.
    pub(super) fn pack(&mut self, value: Word, layout: &Layout, ty: Type) -> Word {
        let types = &self.out.ir.types;
        let mut parts = Vec::new();
        match &layout.kind {
            LayoutKind::Vector { component, length, stride } if *stride > component.bytes() => {
                let vector = self.convert(value, ty, in_memory(ty));
                parts.extend(
                    (0..*length).map(|lane| self.part_of(vector, Type::scalar(stored(*component)), lane.into())),
                );
            }
            LayoutKind::Scalar(_) | LayoutKind::Vector { .. } => return self.convert(value, ty, in_memory(ty)),
            LayoutKind::Matrix { is_array: false, .. } => return value,
            &LayoutKind::Matrix { rows, columns, order, .. } => {
                let row = types.part(ty, 0);
                for index in 0..if order == MatrixOrder::RowMajor { rows } else { columns } {
                    let (vector, ty) = match order {
                        MatrixOrder::RowMajor => (self.part_of(value, row, index.into()), row),
                        MatrixOrder::ColumnMajor => {
                            (self.across(value, row, rows, index), Type::vector(row.lane_kind(), rows))
                        }
                    };
                    parts.push(self.convert(vector, ty, in_memory(ty)));
                }
            }
            LayoutKind::Array { element, .. } => {
                parts.extend((0..types.part_count(ty)).map(|index| self.pack_part(value, index, element, ty)));
            }
            LayoutKind::Struct { members, .. } => {
                for &member in &self.variables.layouts.arrangement(members).members {
                    parts.push(self.pack_part(value, member as u32, &members[member].layout, ty));
                }
            }
            LayoutKind::Address | LayoutKind::Opaque => {
                let pointer = self.variables.layouts.ty(self.out, layout);
                return self.compute(Core::ConvertUToPtr, pointer, vec![Operand::IdRef(value)]);
            }
        }
        let stored = self.variables.layouts.ty(self.out, layout);
        match self.taken_from(stored, &parts) {
            Some(whole) => whole,
            None => self.assemble(stored, ids(&parts)),
        }
    }

    /// `ty` is the whole's.
    fn pack_part(&mut self, whole: Word, index: u32, layout: &Layout, ty: Type) -> Word {
        let ty = self.out.ir.types.part(ty, index);
        let part = self.part_of(whole, ty, index);
        self.pack(part, layout, ty)
    }

    /// The loaded value of type `ty` whose parts these are, as when one buffer's element is copied to another.
    fn taken_from(&self, ty: Word, parts: &[Word]) -> Option<Word> {
        let (Core::CompositeExtract, &[Operand::IdRef(whole), _]) = self.code.definition(*parts.first()?)? else {
            return None;
        };
        let is_its_part = |(part, index): (&Word, u32)| {
            self.code.definition(*part)
                == Some((Core::CompositeExtract, &[Operand::IdRef(whole), Operand::LiteralBit32(index)]))
        };
        (self.code.type_of(whole) == Some(ty) && parts.iter().zip(0..).all(is_its_part)).then_some(whole)
    }
}

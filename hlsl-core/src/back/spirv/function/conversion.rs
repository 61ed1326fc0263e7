//! Copies values between a buffer's types and the plain types of the same shape.
//!
//! SPIR-V tells a struct or array with offsets and strides from one without, and only from version 1.4 can it copy one
//! to the other in a single step. A buffer also holds a device address as a pointer, where the IR has a `u64`.

use rspirv::dr::Operand;
use spirv::{Op as Core, Word};

use super::Emitter;
use crate::back::spirv::writer::ids;
use crate::gpu::layout::{Layout, LayoutKind};
use crate::ir::{ConstantId, ConstantKind, Type};

/// The layout of part `index` of an array or struct.
fn part_layout(layout: &Layout, index: u32) -> &Layout {
    match &layout.kind {
        LayoutKind::Struct { members, .. } => &members[index as usize].layout,
        LayoutKind::Array { element, .. } => element,
        other => unreachable!("{other:?} is neither an array nor a struct"),
    }
}

pub(super) fn is_only_numbers(layout: &Layout) -> bool {
    match &layout.kind {
        LayoutKind::Struct { members, .. } => members.iter().all(|member| is_only_numbers(&member.layout)),
        LayoutKind::Array { element, .. } => is_only_numbers(element),
        LayoutKind::Address | LayoutKind::Raw(_) | LayoutKind::Opaque => false,
        LayoutKind::Scalar(_) | LayoutKind::Vector { .. } | LayoutKind::Matrix { .. } => true,
    }
}

impl Emitter<'_, '_> {
    /// Turns `value`, which was loaded from a buffer, into a plain `ty`.
    pub(super) fn unpack(&mut self, value: Word, layout: &Layout, ty: Type) -> Word {
        match layout.kind {
            LayoutKind::Array { .. } | LayoutKind::Struct { .. } => {}
            LayoutKind::Address => return self.compute_from(Core::ConvertPtrToU, ty, &[value]),
            _ => return value,
        }
        let (types, mut parts) = (&self.out.ir.types, Vec::new());
        for index in 0..types.part_count(ty) {
            let layout = part_layout(layout, index);
            let stored = self.out.laid_out(layout);
            let part = self.extract(stored, value, index);
            parts.push(self.unpack(part, layout, types.part(ty, index)));
        }
        let ty = self.out.ty(ty);
        self.assemble(ty, ids(&parts))
    }

    /// Turns `value`, a plain `ty`, into what a buffer stores.
    pub(super) fn pack(&mut self, value: Word, layout: &Layout, ty: Type) -> Word {
        match layout.kind {
            LayoutKind::Array { .. } | LayoutKind::Struct { .. } => {}
            LayoutKind::Address => {
                let pointer = self.out.laid_out(layout);
                return self.compute(Core::ConvertUToPtr, pointer, vec![Operand::IdRef(value)]);
            }
            _ => return value,
        }
        let (types, mut parts) = (&self.out.ir.types, Vec::new());
        for index in 0..types.part_count(ty) {
            let plain = self.out.ty(types.part(ty, index));
            let part = self.extract(plain, value, index);
            parts.push(self.pack(part, part_layout(layout, index), types.part(ty, index)));
        }
        let stored = self.out.laid_out(layout);
        match self.taken_from(stored, &parts) {
            Some(whole) => whole,
            None => self.assemble(stored, ids(&parts)),
        }
    }

    /// Does what [`Self::pack`] does with no instruction, for a layout that [`is_only_numbers`].
    pub(super) fn pack_constant(&mut self, constant: ConstantId, layout: &Layout) -> Word {
        let parts = match (&layout.kind, &self.out.ir.constants.list[constant].kind) {
            (LayoutKind::Array { .. } | LayoutKind::Struct { .. }, ConstantKind::Composite(parts)) => parts,
            (LayoutKind::Array { .. } | LayoutKind::Struct { .. }, _) => {
                let stored = self.out.laid_out(layout);
                return self.out.writer.intern(Core::ConstantNull, Some(stored), &[]);
            }
            _ => return self.out.constant(constant),
        };
        let parts = parts.iter().zip(0..).map(|(&part, index)| self.pack_constant(part, part_layout(layout, index)));
        let (parts, stored) = (parts.collect::<Vec<_>>(), self.out.laid_out(layout));
        self.out.writer.intern(Core::ConstantComposite, Some(stored), &parts)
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

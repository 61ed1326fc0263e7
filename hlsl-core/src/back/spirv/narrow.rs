//! Declares the capabilities that numbers of fewer than 32 bits need in each kind of memory.
//!
//! HLSL has no numbers of 8 bits, but inline SPIR-V can declare them.

use rustc_hash::FxHashMap;
use spirv::{Capability, Op, StorageClass};

use super::layouts::Role;
use super::types::Declarations;
use crate::gpu::layout::{Layout, LayoutKind};
use crate::gpu::raw::{RawOperand, RawTypeId};
use crate::ir::{Module, TypeKind};

/// The narrow widths among the numbers of some data.
#[derive(Clone, Copy, Default)]
struct Widths {
    has_8: bool,
    has_16: bool,
}

impl Widths {
    fn of_bits(bits: u64) -> Self {
        Self { has_8: bits == 8, has_16: bits == 16 }
    }

    fn with(self, other: Self) -> Self {
        Self { has_8: self.has_8 | other.has_8, has_16: self.has_16 | other.has_16 }
    }
}

/// The widths in each struct that has been looked at.
#[derive(Default)]
pub(super) struct KnownWidths(FxHashMap<*const Layout, Widths>);

impl KnownWidths {
    fn of(&mut self, module: &Module, layout: &Layout) -> Widths {
        match &layout.kind {
            LayoutKind::Scalar(kind)
            | LayoutKind::Vector { component: kind, .. }
            | LayoutKind::Matrix { component: kind, .. } => Widths::of_bits(kind.bits().into()),
            LayoutKind::Array { element, .. } => self.of(module, element),
            LayoutKind::Struct { members, .. } => {
                if let Some(&known) = self.0.get(&std::ptr::from_ref(layout)) {
                    return known;
                }
                let all = members.iter().fold(Widths::default(), |all, it| all.with(self.of(module, &it.layout)));
                self.0.insert(layout, all);
                all
            }
            &LayoutKind::Raw(id) => of_raw(module, id),
            LayoutKind::Address | LayoutKind::Opaque => Widths::default(),
        }
    }
}

/// It sees scalars, and vectors of them. For any other type of inline SPIR-V, its author names the capabilities.
fn of_raw(module: &Module, id: RawTypeId) -> Widths {
    let instruction = &module.raw_types[&id].instruction;
    match (Op::from_u32(instruction.opcode), &instruction.operands[..]) {
        (Some(Op::TypeInt | Op::TypeFloat), [RawOperand::Literal(width), ..]) => Widths::of_bits(width.bits),
        (Some(Op::TypeVector), &[RawOperand::Type(component), ..]) => match module.types.kind(component) {
            TypeKind::Raw(id) if module.raw_types[&id].instruction.opcode != instruction.opcode => of_raw(module, id),
            TypeKind::Scalar(kind) => Widths::of_bits(kind.bits().into()),
            _ => Widths::default(),
        },
        _ => Widths::default(),
    }
}

impl Declarations<'_> {
    /// Declares what it takes to keep `layout` in memory of this class.
    pub fn require_narrow_storage(&mut self, layout: &Layout, class: StorageClass, role: Role) {
        use Capability::*;
        let (for_8, for_16) = match (class, role) {
            (StorageClass::PushConstant, _) => (StoragePushConstant8, StoragePushConstant16),
            // Only the extension for 16 bits counts a `BufferBlock` as a storage buffer.
            (StorageClass::Uniform, Role::Storage { .. }) => {
                (UniformAndStorageBuffer8BitAccess, StorageBuffer16BitAccess)
            }
            (StorageClass::Uniform, _) => (UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess),
            _ => (StorageBuffer8BitAccess, StorageBuffer16BitAccess),
        };
        let Widths { has_8, has_16 } = self.widths.of(self.ir, layout);
        if has_8 {
            self.requirements.capability(for_8);
        }
        if has_16 {
            self.requirements.capability(for_16);
        }
    }
}

//! Describes the data that no descriptor names: what code loads from a byte-address buffer or an address, what pointers
//! point to, and the structs that the options export.
//!
//! Each is laid out by the same call that lowering makes, so the two cannot disagree.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::declarations::Declarations;
use super::structs::Describer;
use super::{Data, DataKind, Memory, Pointee, Scalar, Unbound, code};
use crate::base::limits;
use crate::front::typed::{ExprKind, Reach};
use crate::gpu::layout::{LayoutKind, MatrixOrder};
use crate::language::intrinsics::{Action, MemoryAction};
use crate::language::types::{Object, Type, TypeKind};
use crate::options::{ExportForm, HostOptions};

/// A pointee's signature covers this many of the structs that it leads to, nearest first. Without a bound, a long chain
/// of pointers would take quadratic time.
const SIGNED_STRUCTS: usize = 64;

impl Describer<'_, '_> {
    /// Adds the structs that the code in `reach` loads and stores.
    pub fn add_accessed(&mut self, reach: &Reach) {
        let mut accessed = Vec::new();
        code::for_each_expr(self.program, reach, &mut |expr| {
            accessed.push(match expr.kind {
                ExprKind::Dereference(_) => (expr.ty, Memory::Address),
                ExprKind::Intrinsic { row, generic, .. } => match row.action {
                    Action::Memory(MemoryAction::LoadBytes) => (expr.ty, Memory::ByteAddress),
                    Action::Memory(MemoryAction::StoreBytes) => (generic, Memory::ByteAddress),
                    Action::Memory(MemoryAction::RawLoad | MemoryAction::RawStore) => (generic, Memory::Address),
                    _ => return,
                },
                _ => return,
            });
        });
        accessed.into_iter().for_each(|(ty, memory)| self.add_unbound(ty, memory));
    }

    /// Adds the structs that `options` export, and notes the names that were found in `matched`.
    pub fn add_exported(
        &mut self,
        declarations: &Declarations,
        options: &HostOptions,
        matched: &mut FxHashSet<String>,
    ) {
        let types = &self.program.types;
        for export in &options.exports {
            let ExportForm::Struct(memory) = export.form else { continue };
            let Some(declared) = declarations.structs.iter().find(|it| it.is_named(&export.name)) else { continue };
            let named = types.structs.iter().filter(|(_, it)| it.name == declared.name && !it.summary.has_object);
            // Structs of one name may stand in several namespaces.
            let nearest = named.min_by_key(|(_, it)| it.span.start.abs_diff(declared.span.start));
            if let Some(ty) = nearest.and_then(|(id, _)| types.of_struct(id)) {
                matched.insert(export.name.clone());
                self.add_unbound(ty, memory);
            }
        }
    }

    /// Adds the struct that `ty` is, or is an array of.
    fn add_unbound(&mut self, ty: Type, memory: Memory) {
        let types = &self.program.types;
        let ty = types.innermost(ty);
        if types.as_struct(ty).is_none() || !self.unit.unbound.insert((ty, memory)) {
            return;
        }
        let layouts = &mut self.unit.layouts;
        let layout = match memory {
            Memory::Uniform => layouts.of(ty, MatrixOrder::default(), layouts.rules.constant),
            Memory::Storage | Memory::Address => layouts.physical(ty),
            Memory::ByteAddress => layouts.packed(ty, MatrixOrder::default()),
        };
        // Only a huge `vk::offset` can make it this large, and the host could have no such type.
        if layout.size > limits::BUFFER_BYTES {
            return;
        }
        let unbound = Unbound { memory, data: self.data(ty, &layout, "Unnamed") };
        if !self.table.unbound.contains(&unbound) {
            self.table.unbound.push(unbound);
        }
    }

    /// The index of the pointee `ty`. It is described later, by [`Self::describe_pointees`], since it may lead back to
    /// the struct that is being described.
    pub(super) fn pointee(&mut self, ty: Type) -> Option<usize> {
        if let Some(&known) = self.unit.pointees.get(&ty) {
            return known;
        }
        let fits = self.unit.layouts.physical(ty).size <= limits::BUFFER_BYTES;
        let signature = self.signature(ty);
        let index = fits.then(|| *self.table.pointee_indices.entry(signature).or_insert(self.table.pointees.len()));
        if let Some(index) = index.filter(|&index| index == self.table.pointees.len()) {
            self.table.pointees.push(Pointee { data: Data::new(4, DataKind::Scalar(Scalar::U32)), signature });
            self.unit.undescribed.push((ty, index));
        }
        self.unit.pointees.insert(ty, index);
        index
    }

    pub fn describe_pointees(&mut self) {
        while let Some((ty, index)) = self.unit.undescribed.pop() {
            self.add_unbound(ty, Memory::Address);
            let layout = self.unit.layouts.physical(ty);
            self.table.pointees[index].data = self.data(ty, &layout, "Unnamed");
        }
    }

    /// A hash of the names, types and offsets of `ty` and of what it leads to. It is the same in every program that
    /// declares them alike.
    fn signature(&mut self, ty: Type) -> u64 {
        let types = &self.program.types;
        let (mut hasher, mut found, mut next) = (FxHasher::default(), vec![ty], 0);
        while let Some(&ty) = found.get(next).filter(|_| next < SIGNED_STRUCTS) {
            next += 1;
            let layout = self.unit.layouts.physical(ty);
            (types.name(ty), layout.size).hash(&mut hasher);
            let mut inner = Vec::new();
            match (types.kind(ty), &layout.kind) {
                (TypeKind::Struct(id), LayoutKind::Struct { members, .. }) => {
                    for (field, placed) in types.structs[id].fields.iter().zip(members) {
                        (&field.name, types.name(field.ty), field.order, placed.offset, placed.layout.size)
                            .hash(&mut hasher);
                        inner.push(types.innermost(field.ty));
                    }
                }
                (TypeKind::Array { .. }, _) => inner.push(types.innermost(ty)),
                (TypeKind::Object(Object::BufferPointer { pointee, .. }), _) => inner.push(pointee),
                _ => {}
            }
            for ty in inner {
                if ty.numeric().is_none() && found.len() < SIGNED_STRUCTS && !found.contains(&ty) {
                    found.push(ty);
                }
            }
        }
        hasher.finish()
    }
}

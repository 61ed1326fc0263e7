//! Declares SPIR-V's types for data in buffers, which carry their offsets and strides.
//!
//! The pass `convert_layouts` has made every layout here match its type member for member.

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, StorageClass, Word};

use super::types::Declarations;
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder};
use crate::gpu::raw::RawDecoration;
use crate::ir::Type;

/// What the outermost struct of some memory is declared as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// It is not the outermost, or lies behind an address.
    Nested,
    Uniform,
    Storage {
        is_writable: bool,
    },
}

#[derive(Default)]
pub(super) struct Layouts {
    structs: FxHashMap<(*const Layout, Role), Word>,
}

/// The order and stride that a member's decorations must give to the matrices in it.
pub(super) fn matrix_format(layout: &Layout) -> Option<(MatrixOrder, u32)> {
    match &layout.kind {
        LayoutKind::Array { element, .. } => matrix_format(element),
        LayoutKind::Matrix { order, stride, .. } => Some((*order, *stride)),
        _ => None,
    }
}

impl Declarations<'_> {
    pub fn laid_out(&mut self, layout: &Layout) -> Word {
        match layout.kind {
            LayoutKind::Scalar(kind) => self.ty(Type::scalar(kind)),
            LayoutKind::Vector { component, length, .. } => self.ty(Type::vector(component, length)),
            LayoutKind::Matrix { component, rows, columns, .. } => self.matrix(Type::vector(component, columns), rows),
            LayoutKind::Array { ref element, length, stride } => {
                let element = self.laid_out(element);
                self.array(element, length, Some(stride))
            }
            LayoutKind::Struct { .. } => self.outermost(layout, Role::Nested, ""),
            LayoutKind::Address => {
                self.requirements.capability(Capability::PhysicalStorageBufferAddresses);
                let word = self.ty(Type::U32);
                self.pointer(StorageClass::PhysicalStorageBuffer, word)
            }
            LayoutKind::Raw(id) => self.raw_type(id),
            LayoutKind::Opaque => self.ty(Type::U32),
        }
    }

    /// Declares `layout` as a struct. Any other type becomes the only member of a struct that is named `wrapper`.
    pub fn outermost(&mut self, layout: &Layout, role: Role, wrapper: &str) -> Word {
        if let Some(known) = self.layouts.structs.get(&(std::ptr::from_ref(layout), role)) {
            return *known;
        }
        let (name, members): (&str, Vec<Field>) = match &layout.kind {
            LayoutKind::Struct { name, members } => {
                let fields = members.iter().map(|it| Field {
                    name: &it.name,
                    offset: it.offset,
                    layout: &it.layout,
                    decorations: &it.decorations,
                });
                (name, fields.collect())
            }
            _ => (wrapper, vec![Field { name: "", offset: 0, layout, decorations: &[] }]),
        };
        let types: Vec<_> = members.iter().map(|member| self.laid_out(member.layout)).collect();
        // A struct that holds a pointer to its own type has been declared on the way.
        if let Some(known) = self.layouts.structs.get(&(std::ptr::from_ref(layout), role)) {
            return *known;
        }
        let structure = self.structure(name, &types);
        for (member, index) in members.iter().zip(0..) {
            self.writer.name_member(structure, index, member.name);
            self.writer.decorate_member(structure, index, Decoration::Offset, &[member.offset]);
            if let Some((order, stride)) = matrix_format(member.layout) {
                // SPIR-V's columns are HLSL's rows.
                let order = if order == MatrixOrder::RowMajor { Decoration::ColMajor } else { Decoration::RowMajor };
                self.writer.decorate_member(structure, index, Decoration::MatrixStride, &[stride]);
                self.writer.decorate_member(structure, index, order, &[]);
            }
            member.decorations.iter().for_each(|raw| self.decorate_part(structure, Some(index), raw));
            let is_marked = member.decorations.iter().any(|raw| raw.decoration == Decoration::NonWritable);
            if role == (Role::Storage { is_writable: false }) && !is_marked {
                self.writer.decorate_member(structure, index, Decoration::NonWritable, &[]);
            }
        }
        match role {
            Role::Nested => {}
            Role::Storage { .. } if self.storage_buffer_class() == StorageClass::Uniform => {
                self.writer.decorate(structure, Decoration::BufferBlock, &[]);
            }
            Role::Uniform | Role::Storage { .. } => self.writer.decorate(structure, Decoration::Block, &[]),
        }
        self.layouts.structs.insert((layout, role), structure);
        structure
    }
}

struct Field<'l> {
    name: &'l str,
    offset: u32,
    layout: &'l Layout,
    decorations: &'l [RawDecoration],
}

impl Declarations<'_> {
    pub fn storage_buffer_class(&self) -> StorageClass {
        if self.requirements.version >= super::requirements::Version::V1_3 {
            StorageClass::StorageBuffer
        } else {
            StorageClass::Uniform
        }
    }
}

//! Where each byte of a value lies in a buffer. `interface` computes these trees, and the later stages read them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::number::NumberKind;
use super::raw::RawDecoration;
use super::raw::RawTypeId;

/// How a matrix lies in a buffer, in HLSL's words. SPIR-V's are the opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum MatrixOrder {
    #[default]
    ColumnMajor,
    RowMajor,
}

/// A tree with the shape of the type that it lays out. A `bool` is stored as a `uint`.
#[derive(Debug)]
pub(crate) struct Layout {
    pub size: u32,
    pub alignment: u32,
    pub kind: LayoutKind,
}

#[derive(Debug)]
pub(crate) enum LayoutKind {
    /// A scalar. A vector or matrix of one component is laid out as one too.
    Scalar(NumberKind),
    /// A vector, or a 1xN or Nx1 matrix. Where `stride` is more than a component's size, it is stored as an array.
    Vector {
        component: NumberKind,
        length: u8,
        stride: u32,
    },
    /// Rows and columns are HLSL's, and at least 2. `stride` is between the vectors that `order` stores whole.
    Matrix {
        component: NumberKind,
        rows: u8,
        columns: u8,
        order: MatrixOrder,
        stride: u32,
        /// It is declared as an array of those vectors. SPIR-V's own matrices hold only floats.
        is_array: bool,
    },
    Array {
        element: Rc<Layout>,
        length: Option<u32>,
        stride: u32,
    },
    /// One member for each field, in the fields' order.
    Struct {
        name: String,
        members: Vec<Member>,
    },
    /// A `vk::BufferPointer`: a `u64` to the IR, and a pointer in memory.
    Address,
    /// A type that inline SPIR-V declares, of which only the size and alignment are known.
    Raw(RawTypeId),
    /// A resource among a struct's data. It takes no bytes, and loads as undefined.
    Opaque,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub offset: u32,
    pub layout: Rc<Layout>,
    /// What inline SPIR-V adds to it.
    pub decorations: Vec<RawDecoration>,
}

impl Layout {
    /// Whether some member lies off its alignment, as only the relaxed rules allow. Structs in `seen` are passed over.
    pub fn is_relaxed(&self, seen: &mut FxHashSet<*const Layout>) -> bool {
        match &self.kind {
            LayoutKind::Array { element, .. } => element.is_relaxed(seen),
            LayoutKind::Struct { members, .. } if seen.insert(self) => {
                members.iter().any(|it| !it.offset.is_multiple_of(it.layout.alignment) || it.layout.is_relaxed(seen))
            }
            _ => false,
        }
    }

    /// The same bytes, declared so that a member can follow in the last register. `None` if one already can.
    /// `spirv-val` takes a matrix that is stored by rows to fill all of its registers, but not an array.
    pub fn with_open_tail(&self) -> Option<Rc<Self>> {
        let kind = match self.kind {
            LayoutKind::Matrix {
                component,
                rows,
                columns,
                order: order @ MatrixOrder::RowMajor,
                stride,
                is_array: false,
            } => LayoutKind::Matrix { component, rows, columns, order, stride, is_array: true },
            LayoutKind::Array { ref element, length, stride } => {
                LayoutKind::Array { element: element.with_open_tail()?, length, stride }
            }
            LayoutKind::Struct { ref name, ref members } => {
                let holds_data = |&index: &usize| members[index].layout.size > 0;
                let last = (0..members.len()).filter(holds_data).max_by_key(|&index| members[index].offset)?;
                let (layout, mut members) = (members[last].layout.with_open_tail()?, members.clone());
                members[last].layout = layout;
                LayoutKind::Struct { name: name.clone(), members }
            }
            _ => return None,
        };
        Some(Rc::new(Self { kind, ..*self }))
    }

    /// The size of its widest scalar, which is all the alignment that Vulkan's scalar layout asks for.
    pub fn scalar_alignment(&self) -> u32 {
        match &self.kind {
            LayoutKind::Scalar(kind)
            | LayoutKind::Vector { component: kind, .. }
            | LayoutKind::Matrix { component: kind, .. } => kind.bytes(),
            LayoutKind::Array { element, .. } => element.scalar_alignment(),
            LayoutKind::Struct { members, .. } => {
                members.iter().map(|member| member.layout.scalar_alignment()).max().unwrap_or(1)
            }
            LayoutKind::Address => 8,
            LayoutKind::Raw(_) => self.alignment,
            LayoutKind::Opaque => 1,
        }
    }
}

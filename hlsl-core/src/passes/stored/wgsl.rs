//! Stored forms for a target that lays a type out by WGSL's rules, whatever offsets and strides the module states.
//!
//! Matrices become arrays of vectors, members are sorted, and padding becomes members. WGSL's rules then give the very
//! offsets that the host was promised. The size and alignment of each form's layout are WGSL's.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Element, Shape, Stored};
use crate::base::order::Order;
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder, Member};
use crate::gpu::number::NumberKind;
use crate::ir::{self, Types};

const REGISTER: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Memory {
    Uniform,
    Storage,
    /// A storage buffer whose vectors are not aligned, as in Direct3D's layout. Each is an array of its components.
    PackedStorage,
    /// Push constants, where naga takes no array. Each is a struct with a member for each element.
    Immediate,
}

/// What WGSL's rules cannot put where the layout has it.
pub(super) struct Misplaced(pub String);

#[derive(Default)]
pub(super) struct WgslForms {
    /// Whether a matrix whose stride is WGSL's own stays a matrix. naga misreads those of SPIR-V.
    pub has_matrices: bool,
    /// By layout, which the module keeps alive, and where it lies.
    known: FxHashMap<(*const Layout, Memory), Rc<Stored>>,
    /// The structs of uniform buffers that are padded to the end of their last register.
    filled: FxHashMap<*const Layout, Rc<Stored>>,
}

impl WgslForms {
    pub fn of(&mut self, types: &mut Types, layout: &Layout, memory: Memory) -> Result<Rc<Stored>, Misplaced> {
        if let Some(known) = self.known.get(&(std::ptr::from_ref(layout), memory)) {
            return Ok(known.clone());
        }
        let mut declarer = Declarer { types, memory };
        let stored = match layout.kind {
            LayoutKind::Scalar(kind) => Stored::lanes(kind, 1),
            LayoutKind::Vector { component, length, stride }
                if memory == Memory::PackedStorage || stride != component.bytes() =>
            {
                declarer.array(Rc::new(Stored::lanes(component, 1)), Some(length.into()), stride, Shape::Array)?
            }
            LayoutKind::Vector { component, length, .. } => Stored::lanes(component, length),
            LayoutKind::Matrix { component, rows, columns, order, stride, .. } => {
                let (count, length) = if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                let mut vector = Rc::new(Stored::lanes(component, length));
                if memory == Memory::PackedStorage {
                    let lane = Rc::new(Stored::lanes(component, 1));
                    vector = Rc::new(declarer.array(lane, Some(length.into()), component.bytes(), Shape::Array)?);
                }
                if self.has_matrices
                    && vector.ty.is_vector()
                    && component.is_float()
                    && stride == vector.layout.alignment
                {
                    matrix(types, vector, count, order)
                } else {
                    declarer.array(vector, Some(count.into()), stride, |element| Shape::Matrix(order, element))?
                }
            }
            LayoutKind::Array { ref element, length, stride } => {
                let element = self.followed(types, element, memory)?;
                Declarer { types, memory }.array(element, length, stride, Shape::Array)?
            }
            LayoutKind::Struct { ref name, ref members } => {
                self.structure(types, name, members, layout.size, memory)?
            }
            _ => return Err(Misplaced("a pointer or a type of inline SPIR-V".into())),
        };
        let stored = Rc::new(stored);
        self.known.insert((layout, memory), stored.clone());
        Ok(stored)
    }

    /// The form of a part that something follows. In a uniform buffer, not even padding may lie in a struct's last
    /// register, so the struct must fill that itself.
    fn followed(&mut self, types: &mut Types, layout: &Layout, memory: Memory) -> Result<Rc<Stored>, Misplaced> {
        let (LayoutKind::Struct { name, members }, Memory::Uniform, 1..) =
            (&layout.kind, memory, layout.size % REGISTER)
        else {
            return self.of(types, layout, memory);
        };
        if let Some(known) = self.filled.get(&std::ptr::from_ref(layout)) {
            return Ok(known.clone());
        }
        let stored = Rc::new(self.structure(types, name, members, layout.size.next_multiple_of(REGISTER), memory)?);
        self.filled.insert(layout, stored.clone());
        Ok(stored)
    }

    fn structure(
        &mut self,
        types: &mut Types,
        name: &str,
        members: &[Member],
        size: u32,
        memory: Memory,
    ) -> Result<Stored, Misplaced> {
        let mut order: Vec<_> = (0..members.len()).filter(|&index| members[index].layout.size > 0).collect();
        order.order_by_key(|&index| members[index].offset);
        let (mut parts, mut places) = (Parts::default(), members.iter().map(|_| None).collect::<Vec<_>>());
        for (position, &index) in order.iter().enumerate() {
            let Member { name, offset, layout, .. } = &members[index];
            let is_followed = offset + layout.size < size;
            let stored =
                if is_followed { self.followed(types, layout, memory) } else { self.of(types, layout, memory) }?;
            let next = order.get(position + 1).map_or(u32::MAX, |&next| members[next].offset);
            // In a uniform buffer, a struct takes the whole of its last register.
            let is_struct = matches!(layout.kind, LayoutKind::Struct { .. });
            if memory == Memory::Uniform && is_struct && next < offset + layout.size.next_multiple_of(REGISTER) {
                return Err(Misplaced(format!("a member in the last register of `{name}`")));
            }
            places[index] = Some((Declarer { types, memory }.add(&mut parts, name, *offset, &stored)?, stored));
        }
        Ok(Declarer { types, memory }.finish(parts, name, size, Shape::Struct(places)))
    }
}

/// A WGSL matrix of `count` vectors. Where they are HLSL's columns, it is the transpose of the shader's.
fn matrix(types: &mut Types, vector: Rc<Stored>, count: u8, order: MatrixOrder) -> Stored {
    let (component, columns, stride) = (vector.ty.lane_kind(), vector.ty.lane_count(), vector.layout.alignment);
    let kind =
        LayoutKind::Matrix { component, rows: count, columns, order: MatrixOrder::RowMajor, stride, is_array: false };
    let layout = Rc::new(Layout { size: stride * u32::from(count), alignment: stride, kind });
    let shape = match order {
        MatrixOrder::RowMajor => Shape::Same,
        MatrixOrder::ColumnMajor => Shape::Matrix(order, Element { stored: vector, is_wrapped: false }),
    };
    Stored { ty: types.matrix(component, count, columns), layout, shape }
}

/// The members of a struct so far.
#[derive(Default)]
struct Parts {
    members: Vec<Member>,
    types: Vec<ir::Member>,
    end: u32,
}

impl Parts {
    fn push(&mut self, name: &str, offset: u32, stored: &Stored) {
        self.members.push(Member { name: name.into(), offset, layout: stored.layout.clone(), decorations: Vec::new() });
        self.types.push(ir::Member::new(name, stored.ty));
        self.end = offset + stored.layout.size;
    }

    fn alignment(&self) -> u32 {
        self.members.iter().map(|member| member.layout.alignment).max().unwrap_or(1)
    }
}

struct Declarer<'t> {
    types: &'t mut Types,
    memory: Memory,
}

impl Declarer<'_> {
    fn array(
        &mut self,
        stored: Rc<Stored>,
        length: Option<u32>,
        stride: u32,
        shape: impl FnOnce(Element) -> Shape,
    ) -> Result<Stored, Misplaced> {
        let (natural, alignment) =
            (stored.layout.size.next_multiple_of(stored.layout.alignment), stored.layout.alignment);
        if natural > stride
            || !stride.is_multiple_of(if self.memory == Memory::Uniform { alignment.max(REGISTER) } else { alignment })
        {
            return Err(Misplaced(format!("an array or matrix with a stride of {stride} bytes")));
        }
        let wrapper = (natural < stride).then(|| {
            let mut parts = Parts::default();
            parts.push("value", 0, &stored);
            self.finish(parts, "Padded", stride, Shape::Same)
        });
        let run = self.run_of(wrapper.as_ref().unwrap_or(&stored), length, stride);
        Ok(Stored { shape: shape(Element { stored, is_wrapped: wrapper.is_some() }), ..run })
    }

    fn run_of(&mut self, element: &Stored, length: Option<u32>, stride: u32) -> Stored {
        if let (Memory::Immediate, Some(length)) = (self.memory, length) {
            let mut parts = Parts::default();
            (0..length).for_each(|index| parts.push(&format!("element_{index}"), index * stride, element));
            return self.finish(parts, "Elements", length * stride, Shape::Same);
        }
        let kind = LayoutKind::Array { element: element.layout.clone(), length, stride };
        let layout = Layout { size: stride * length.unwrap_or(1), alignment: element.layout.alignment, kind };
        Stored { ty: self.types.array(element.ty, length), layout: Rc::new(layout), shape: Shape::Same }
    }

    /// Gives the member's index.
    fn add(&mut self, parts: &mut Parts, name: &str, offset: u32, stored: &Stored) -> Result<u32, Misplaced> {
        let alignment = stored.layout.alignment;
        let is_aggregate = !stored.ty.has_lanes();
        let needed = if self.memory == Memory::Uniform && is_aggregate { alignment.max(REGISTER) } else { alignment };
        if offset < parts.end || !offset.is_multiple_of(needed) {
            return Err(Misplaced(format!("`{name}` at byte {offset}")));
        }
        if self.memory == Memory::Immediate && stored.layout.scalar_alignment() < 4 {
            return Err(Misplaced(format!("the 16-bit `{name}`")));
        }
        self.pad(parts, offset, alignment);
        parts.push(name, offset, stored);
        Ok(parts.members.len() as u32 - 1)
    }

    fn finish(&mut self, mut parts: Parts, name: &str, size: u32, shape: Shape) -> Stored {
        // naga has no empty struct.
        let least = if self.memory == Memory::Uniform { REGISTER } else { 4 };
        let size = if parts.members.is_empty() { size.max(least) } else { size };
        let alignment = parts.alignment();
        self.pad(&mut parts, size, alignment);
        let (alignment, name) = (parts.alignment(), name.to_owned());
        let ty = self.types.structure(ir::Struct { name: name.clone(), members: parts.types });
        let kind = LayoutKind::Struct { name, members: parts.members };
        Stored { ty, layout: Rc::new(Layout { size: parts.end.next_multiple_of(alignment), alignment, kind }), shape }
    }

    /// Adds members until whatever has `alignment` would come at `offset`.
    fn pad(&mut self, parts: &mut Parts, offset: u32, alignment: u32) {
        while parts.end.next_multiple_of(alignment) < offset {
            let (start, registers) = (parts.end, (offset - parts.end) / REGISTER);
            let filler = match start % REGISTER {
                0 if registers > 0 && self.memory == Memory::Uniform => {
                    self.run_of(&Stored::lanes(NumberKind::U32, 4), Some(registers), REGISTER)
                }
                // Vectors could raise the alignment of a struct that is no uniform's.
                0 if registers > 0 => self.run_of(&Stored::lanes(NumberKind::U32, 1), Some(4 * registers), 4),
                _ if start.is_multiple_of(4) && offset - start >= 4 => Stored::lanes(NumberKind::U32, 1),
                _ => Stored::lanes(NumberKind::F16, 1),
            };
            parts.push(&format!("padding_{start}"), start, &filler);
        }
    }
}

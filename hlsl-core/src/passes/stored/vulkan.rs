//! Stored forms for a target that takes offsets and strides as they are stated.
//!
//! Most types keep their form. What changes is a `bool`, a vector or matrix that must be an array to lie as it does, a
//! struct whose members are not in the order of their offsets, and a resource among a struct's data, which is left out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Element, Shape, Stored};
use crate::base::order::Order;
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder, Member};
use crate::gpu::number::NumberKind;
use crate::ir::{self, Type, Types};

#[derive(Default)]
pub(super) struct VulkanForms {
    known: FxHashMap<(*const Layout, Type), Rc<Stored>>,
}

impl VulkanForms {
    pub fn of(&mut self, types: &mut Types, layout: &Rc<Layout>, ty: Type) -> Rc<Stored> {
        if let Some(known) = self.known.get(&(Rc::as_ptr(layout), ty)) {
            return known.clone();
        }
        let stored = self.converted(types, layout, ty).unwrap_or_else(|| Stored {
            ty,
            layout: layout.clone(),
            shape: Shape::Same,
        });
        self.known.entry((Rc::as_ptr(layout), ty)).or_insert(Rc::new(stored)).clone()
    }

    /// Gives `None` where the shader's own type can be declared with this layout.
    fn converted(&mut self, types: &mut Types, layout: &Layout, ty: Type) -> Option<Stored> {
        let (element, length, stride, order) = match layout.kind {
            LayoutKind::Vector { component, length, stride } if stride > component.bytes() => {
                (Rc::new(Stored::lanes(component, 1)), Some(length.into()), stride, None)
            }
            LayoutKind::Scalar(NumberKind::Bool) | LayoutKind::Vector { component: NumberKind::Bool, .. } => {
                return Some(Stored::lanes(NumberKind::Bool, ty.lane_count()));
            }
            LayoutKind::Matrix { component, rows, columns, order, stride, is_array: true } => {
                let (count, length) = if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                (Rc::new(Stored::lanes(component, length)), Some(count.into()), stride, Some(order))
            }
            LayoutKind::Array { ref element, length, stride } => {
                let element = self.of(types, element, types.part(ty, 0));
                (element.converts().then_some(element)?, length, stride, None)
            }
            LayoutKind::Struct { ref name, ref members } => return self.structure(types, layout, name, members, ty),
            _ => return None,
        };
        let (ty, kind) =
            (types.array(element.ty, length), LayoutKind::Array { element: element.layout.clone(), length, stride });
        let element = Element { stored: element, is_wrapped: false };
        let shape = match order {
            Some(order) => Shape::Matrix(order, element),
            None => Shape::Array(element),
        };
        Some(Stored { ty, layout: Rc::new(Layout { kind, ..*layout }), shape })
    }

    fn structure(
        &mut self,
        types: &mut Types,
        layout: &Layout,
        name: &str,
        members: &[Member],
        ty: Type,
    ) -> Option<Stored> {
        let mut order: Vec<_> = (0..members.len()).filter(|&index| !is_opaque(&members[index].layout)).collect();
        order.order_by_key(|&index| members[index].offset);
        let forms: Vec<_> =
            order.iter().map(|&index| self.of(types, &members[index].layout, types.part(ty, index as u32))).collect();
        if order.iter().copied().eq(0..members.len()) && !forms.iter().any(|form| form.converts()) {
            return None;
        }
        let (mut places, mut laid, mut typed) = (vec![None; members.len()], Vec::new(), Vec::new());
        for (index, form) in order.into_iter().zip(forms) {
            typed.push(ir::Member::new(&members[index].name, form.ty));
            laid.push(Member { layout: form.layout.clone(), ..members[index].clone() });
            places[index] = Some((laid.len() as u32 - 1, form));
        }
        let ty = types.structure(ir::Struct { name: name.into(), members: typed });
        let kind = LayoutKind::Struct { name: name.into(), members: laid };
        Some(Stored { ty, layout: Rc::new(Layout { kind, ..*layout }), shape: Shape::Struct(places) })
    }
}

/// Whether it is a resource or an array of them, which takes no bytes.
fn is_opaque(layout: &Layout) -> bool {
    match &layout.kind {
        LayoutKind::Array { element, .. } => is_opaque(element),
        kind => matches!(kind, LayoutKind::Opaque),
    }
}

//! Computes the [`Layout`] of a type under a [`Rule`], and caches it.
//!
//! Each combination of type, matrix order and rule is computed once and shared. Sizes saturate instead of overflowing.
//! A bad `packoffset` or `vk::offset` is kept as written, and is reported by [`Layouts::report_faults`].

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rule::{REGISTER, round_up};
use super::{Rule, Rules};
use crate::base::diagnostic::Reports;
use crate::base::order::Order;
use crate::base::source::Span;
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder, Member};
use crate::gpu::number::NumberKind;
use crate::gpu::raw::RawDecoration;
use crate::language::attributes::Spanned;
use crate::language::types::{Buffer, Field, Numeric, Object, Packed, Shape, SpirvTemplate, Type, TypeKind, Types};
use crate::options::Options;

/// Lays out the types of one program.
pub(crate) struct Layouts<'p> {
    types: &'p Types,
    pub rules: Rules,
    known: FxHashMap<(Type, MatrixOrder, Rule), Rc<Layout>>,
    offset_errors: Vec<OffsetError>,
}

/// A member to be laid out, which is a struct's field or a global in `$Globals`.
pub(crate) struct MemberToPlace<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub order: MatrixOrder,
    /// The offset that the source states, if it states one.
    pub offset: Option<Spanned<u32>>,
    pub decorations: &'a [RawDecoration],
}

/// An offset that the source states and Vulkan would refuse.
struct OffsetError {
    span: Span,
    message: String,
    /// A note about the member that it overlaps.
    other: Option<Spanned<String>>,
}

impl<'p> Layouts<'p> {
    pub fn new(types: &'p Types, options: &Options) -> Self {
        Self { types, rules: Rules::new(options), known: FxHashMap::default(), offset_errors: Vec::new() }
    }

    /// The layout that a byte-address buffer's templated `Load` and `Store` use.
    pub fn packed(&mut self, ty: Type, order: MatrixOrder) -> Rc<Layout> {
        self.of(ty, order, Rule::Scalar)
    }

    /// The layout that `vk::RawBufferLoad`, `vk::BufferPointer`, push constants and shader records use.
    pub fn physical(&mut self, ty: Type) -> Rc<Layout> {
        self.of(ty, MatrixOrder::default(), self.rules.storage)
    }

    /// The bytes from one element of a structured buffer to the next.
    pub fn element_stride(&mut self, buffer: Buffer) -> u32 {
        match self.runtime_array(buffer.element, buffer.order, self.rules.storage).kind {
            LayoutKind::Array { stride, .. } => stride,
            _ => 0,
        }
    }

    /// Reports the overlapping and misaligned members that were met since the last call.
    pub fn report_faults(&mut self, reports: &mut Reports) {
        for fault in self.offset_errors.drain(..) {
            let report = reports.error(fault.span, fault.message);
            if let Some(other) = fault.other {
                report.note(other.span, other.value);
            }
        }
    }

    /// The layout of `ty` under `rule`. `order` matters only for a matrix or an array of them.
    pub fn of(&mut self, ty: Type, order: MatrixOrder, rule: Rule) -> Rc<Layout> {
        let order = if self.types.innermost(ty).numeric().is_some() { order } else { MatrixOrder::default() };
        if let Some(known) = self.known.get(&(ty, order, rule)) {
            return known.clone();
        }
        let layout = Rc::new(self.compute(ty, order, rule));
        self.known.insert((ty, order, rule), layout.clone());
        layout
    }

    /// The layout of an array with no length, which is what a structured buffer holds.
    pub fn runtime_array(&mut self, element: Type, order: MatrixOrder, rule: Rule) -> Rc<Layout> {
        Rc::new(array(self.of(element, order, rule), None, rule))
    }

    fn compute(&mut self, ty: Type, order: MatrixOrder, rule: Rule) -> Layout {
        match self.types.kind(ty) {
            TypeKind::Numeric(value) => numeric(value, order, rule),
            TypeKind::Enum(id) => scalar(self.types.enums[id].underlying.kind()),
            TypeKind::Array { element, length } => array(self.of(element, order, rule), length, rule),
            TypeKind::Struct(id) => {
                let definition = &self.types.structs[id];
                let slots: Vec<_> = definition.fields.iter().map(field_to_place).collect();
                self.structure(&definition.name, &slots, 0..slots.len(), rule)
            }
            TypeKind::Object(Object::BufferPointer { .. }) => {
                Layout { size: 8, alignment: 8, kind: LayoutKind::Address }
            }
            TypeKind::Spirv(id) if self.types.summary(ty).has_data => {
                let Packed { size, alignment } = self.types.summary(ty).packed;
                let is_struct = self.types.spirv_instance(ty).is_some_and(|it| it.template == SpirvTemplate::Numbered);
                let (size, alignment) = (size as u32, alignment as u32);
                let padded = if is_struct { rule.aggregate_alignment(alignment) } else { alignment };
                Layout { size: if is_struct { padded } else { size }, alignment: padded, kind: LayoutKind::Raw(id) }
            }
            _ => Layout { size: 0, alignment: 1, kind: LayoutKind::Opaque },
        }
    }

    /// The layout of `$Globals`. Members with a `register(c#)` lie there, and the others follow the last of those.
    pub fn loose(&mut self, name: &str, slots: &[MemberToPlace]) -> Rc<Layout> {
        let mut order: Vec<_> = (0..slots.len()).collect();
        order.order_by_key(|&index| slots[index].offset.map_or(u32::MAX, |offset| offset.value));
        Rc::new(self.structure(name, slots, order, self.rules.constant))
    }

    /// The layout of the buffer that holds a structured buffer's counter.
    pub fn counter(&mut self) -> Rc<Layout> {
        let count = MemberToPlace {
            name: "counter",
            span: Span::NONE,
            ty: Type::INT,
            order: MatrixOrder::default(),
            offset: None,
            decorations: &[],
        };
        Rc::new(self.structure("Counter", &[count], [0], Rule::Std430))
    }

    /// Places the members of a struct in `order`. A member with no stated offset follows the one placed before it.
    fn structure(
        &mut self,
        name: &str,
        slots: &[MemberToPlace],
        order: impl IntoIterator<Item = usize>,
        rule: Rule,
    ) -> Layout {
        let mut members = Vec::with_capacity(slots.len());
        for slot in slots {
            let (layout, decorations) = (self.of(slot.ty, slot.order, rule), slot.decorations.to_vec());
            members.push(Member { name: slot.name.into(), offset: 0, layout, decorations });
        }
        let (mut next, mut size, mut alignment) = (0, 0, 1);
        for index in order {
            let member = &mut members[index];
            member.offset = slots[index].offset.map_or_else(|| rule.place(&member.layout, next), |stated| stated.value);
            next = member.offset.saturating_add(member.layout.size);
            size = size.max(next);
            alignment = alignment.max(member.layout.alignment);
        }
        if slots.iter().any(|slot| slot.offset.is_some()) {
            self.check_stated_offsets(slots, &members, rule);
        }
        if rule != Rule::Registers || !members.is_empty() {
            alignment = rule.aggregate_alignment(alignment);
        }
        if rule == Rule::Registers {
            free_unused_tails(&mut members);
        } else {
            size = round_up(size, alignment);
        }
        Layout { size, alignment, kind: LayoutKind::Struct { name: name.into(), members } }
    }

    fn check_stated_offsets(&mut self, slots: &[MemberToPlace], members: &[Member], rule: Rule) {
        // An empty struct takes no room, but SPIR-V still holds its stated offset to the rules.
        let is_checked = |(slot, member): &(&MemberToPlace, &Member)| {
            member.layout.size > 0 || (slot.offset.is_some() && matches!(member.layout.kind, LayoutKind::Struct { .. }))
        };
        let mut sorted: Vec<_> = slots.iter().zip(members).filter(is_checked).collect();
        sorted.order_by_key(|(_, member)| (member.offset, member.layout.size));
        let mut before: Option<(&MemberToPlace, u32)> = None;
        for (slot, Member { name, offset, layout, .. }) in sorted {
            let span = slot.offset.map_or(slot.span, |stated| stated.span);
            if let Some((other, end)) = before.filter(|&(_, end)| end > *offset) {
                let message = format!("`{name}` at byte {offset} overlaps `{}`", other.name);
                let other = Spanned { value: format!("`{}` reaches to byte {end}", other.name), span: other.span };
                self.offset_errors.push(OffsetError { span, message, other: Some(other) });
            } else if !rule.allows(layout, *offset) {
                let (ty, next) = (self.types.name(slot.ty), rule.place(layout, *offset));
                let message = format!("a `{ty}` cannot lie at byte {offset} of this buffer; the next place is {next}");
                self.offset_errors.push(OffsetError { span, message, other: None });
            }
            before = Some((slot, offset.saturating_add(layout.size)));
        }
    }
}

/// Direct3D may put a member in the unused end of the previous member's last register. This gives that previous member
/// a layout which leaves the space free, so that Vulkan sees no overlap.
fn free_unused_tails(members: &mut [Member]) {
    let mut sorted: Vec<_> = members.iter_mut().filter(|it| !matches!(it.layout.kind, LayoutKind::Opaque)).collect();
    sorted.order_by_key(|member| member.offset);
    for index in 1..sorted.len() {
        let (next, member) = (sorted[index].offset, &mut sorted[index - 1]);
        if next < round_up(member.offset.saturating_add(member.layout.size), REGISTER)
            && let Some(layout) = member.layout.with_open_tail()
        {
            member.layout = layout;
        }
    }
}

fn field_to_place(field: &Field) -> MemberToPlace<'_> {
    let offset = field.attributes.offset.or(field.attributes.pack_offset);
    MemberToPlace {
        name: &field.name,
        span: field.span,
        ty: field.ty,
        order: field.order,
        offset,
        decorations: &field.attributes.decorations,
    }
}

fn scalar(kind: NumberKind) -> Layout {
    Layout { size: kind.bytes(), alignment: kind.bytes(), kind: LayoutKind::Scalar(kind) }
}

fn vector(component: NumberKind, length: u8, rule: Rule) -> Layout {
    if length == 1 {
        return scalar(component);
    }
    let stride = component.bytes();
    let kind = LayoutKind::Vector { component, length, stride };
    Layout { size: stride * u32::from(length), alignment: rule.vector_alignment(stride, length), kind }
}

fn numeric(Numeric { scalar, shape }: Numeric, order: MatrixOrder, rule: Rule) -> Layout {
    let component = scalar.kind();
    let Shape::Matrix { rows, columns } = shape else { return vector(component, shape.components() as u8, rule) };
    let (count, length) = if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
    // Only Direct3D spreads a matrix of one row or column over several registers.
    if count == 1 || length == 1 && rule != Rule::Registers {
        return vector(component, rows * columns, rule);
    }
    let part = vector(component, length, rule);
    let alignment = rule.aggregate_alignment(part.alignment);
    let stride = round_up(part.size, alignment);
    let kind = match length {
        1 => LayoutKind::Vector { component, length: count, stride: REGISTER },
        _ => LayoutKind::Matrix { component, rows, columns, order, stride, is_array: !component.is_float() },
    };
    Layout { size: rule.array_size(part.size, stride, count.into()), alignment, kind }
}

fn array(element: Rc<Layout>, length: Option<u32>, rule: Rule) -> Layout {
    if matches!(element.kind, LayoutKind::Opaque) {
        return Layout { size: 0, alignment: 1, kind: LayoutKind::Opaque };
    }
    let alignment = rule.aggregate_alignment(element.alignment);
    // An empty struct would give a stride of 0, which SPIR-V does not allow.
    let mut stride = round_up(element.size.max(1), alignment);
    if (1..length.unwrap_or(1).min(REGISTER)).any(|index| rule.causes_straddle(&element, stride % REGISTER * index)) {
        stride = round_up(stride, REGISTER);
    }
    let size = rule.array_size(element.size, stride, length.unwrap_or(1));
    Layout { size, alignment, kind: LayoutKind::Array { element, length, stride } }
}

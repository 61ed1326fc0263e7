//! Decides whether two declarations can describe the same resource, and merges them into one descriptor.
//!
//! Stages and variants often declare only the part of a buffer that they read, so two blocks agree if they match
//! wherever both have a member.

use super::{Access, Contents, Data, DataKind, Descriptor, DescriptorKind, Image, Resource, Struct};
use crate::base::order::Order;

/// Whether one descriptor can serve both resources. A block may lack members that the other has, as long as none
/// overlaps a different one.
pub(super) fn agree(structs: &[Struct], a: &Resource, b: &Resource) -> bool {
    let shape = |image: &Image| (image.dimension, image.arrayed, image.multisampled, image.texel, image.format.clone());
    let contents_agree = match (&a.contents, &b.contents) {
        (Contents::Single(a), Contents::Single(b)) => layouts_agree(structs, a, b),
        (Contents::Elements { element: a, stride }, Contents::Elements { element: b, stride: other }) => {
            stride == other && layouts_agree(structs, a, b)
        }
        (Contents::Image(a), Contents::Image(b)) => shape(a) == shape(b),
        (a, b) => a == b,
    };
    a.kind == b.kind && a.count == b.count && contents_agree
}

/// Whether the two have the same types wherever both have a member. Members may differ in name, but one name may not
/// have two offsets.
pub(super) fn layouts_agree(structs: &[Struct], a: &Data, b: &Data) -> bool {
    match (&a.kind, &b.kind) {
        (a, b) if a == b => true,
        (DataKind::Struct(a), DataKind::Struct(b)) => structs[*a].members.iter().all(|a| {
            structs[*b].members.iter().all(|b| {
                let overlap = a.offset < b.offset + b.data.size && b.offset < a.offset + a.data.size;
                !(overlap || a.name == b.name) || a.offset == b.offset && layouts_agree(structs, &a.data, &b.data)
            })
        }),
        (DataKind::Array { element: a, stride, .. }, DataKind::Array { element: b, stride: other, .. }) => {
            stride == other && layouts_agree(structs, a, b)
        }
        _ => false,
    }
}

impl Descriptor {
    /// Adds a resource. If a matching one of that name is here already, the two are merged.
    pub(super) fn add(&mut self, structs: &[Struct], resource: Resource) {
        self.kind = self.kind.shared_with(resource.kind).unwrap_or(DescriptorKind::Mutable);
        self.count = self.count.max(resource.count);
        let is_same = |known: &&mut Resource| known.name == resource.name && agree(structs, known, &resource);
        match self.resources.iter_mut().find(is_same) {
            Some(known) => widen(structs, known, resource),
            None => self.resources.push(resource),
        }
        // The first resource gives the binding its name and type, so a texture sorts before its sampler and the largest
        // block first.
        let rank = |it: &Resource| {
            (it.kind == DescriptorKind::Sampler, std::cmp::Reverse(completeness(structs, &it.contents)))
        };
        self.resources.order_by_key(rank);
    }

    /// Whether the first resource describes the whole binding. It does not where the shader views the binding as
    /// several types.
    #[doc(hidden)]
    pub fn has_one_type(&self, structs: &[Struct]) -> bool {
        let first = &self.resources[0];
        let is_its_sampler = |it: &Resource| it.kind == DescriptorKind::Sampler && first.kind != it.kind;
        self.kind != DescriptorKind::Mutable
            && self.resources.iter().all(|it| is_its_sampler(it) || agree(structs, first, it))
    }
}

/// The size and the number of members of a buffer's contents, by which the most complete declaration is chosen.
fn completeness(structs: &[Struct], contents: &Contents) -> (u32, usize) {
    match contents {
        Contents::Single(data) | Contents::Elements { element: data, .. } => match data.kind {
            DataKind::Struct(index) => (data.size, structs[index].members.len()),
            _ => (data.size, 0),
        },
        _ => (0, 0),
    }
}

/// Gives `known` the write access and the larger contents of `other`.
fn widen(structs: &[Struct], known: &mut Resource, other: Resource) {
    if other.access != Access::Read {
        known.access = other.access;
    }
    if completeness(structs, &other.contents) > completeness(structs, &known.contents) {
        known.contents = other.contents;
    }
}

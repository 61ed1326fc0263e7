//! Whether two declarations can describe the same memory, and what serves both.

use super::{Access, Contents, Data, DataKind, Descriptor, DescriptorKind, Image, Resource, Struct};

/// Whether one descriptor serves both. A block may lack members that the other has, as long as none lies on another.
pub(super) fn agree(structs: &[Struct], a: &Resource, b: &Resource) -> bool {
    let shape = |image: &Image| (image.dimension, image.arrayed, image.multisampled, image.texel, image.format.clone());
    let contents_agree = match (&a.contents, &b.contents) {
        (Contents::Single(a), Contents::Single(b)) => overlay(structs, a, b),
        (Contents::Elements { element: a, stride }, Contents::Elements { element: b, stride: other }) => {
            stride == other && overlay(structs, a, b)
        }
        (Contents::Image(a), Contents::Image(b)) => shape(a) == shape(b),
        (a, b) => a == b,
    };
    a.kind == b.kind && a.count == b.count && contents_agree
}

/// Whether the two have the same types wherever both have a member. Names are free, unless one name is in two places.
pub(super) fn overlay(structs: &[Struct], a: &Data, b: &Data) -> bool {
    match (&a.kind, &b.kind) {
        (a, b) if a == b => true,
        (DataKind::Struct(a), DataKind::Struct(b)) => structs[*a].members.iter().all(|a| {
            structs[*b].members.iter().all(|b| {
                let overlap = a.offset < b.offset + b.data.size && b.offset < a.offset + a.data.size;
                !(overlap || a.name == b.name) || a.offset == b.offset && overlay(structs, &a.data, &b.data)
            })
        }),
        (DataKind::Array { element: a, stride, .. }, DataKind::Array { element: b, stride: other, .. }) => {
            stride == other && overlay(structs, a, b)
        }
        _ => false,
    }
}

impl Descriptor {
    /// Adds a resource. One that is here already under its name is only widened.
    pub(super) fn add(&mut self, structs: &[Struct], resource: Resource) {
        self.kind = self.kind.shared_with(resource.kind).unwrap_or(DescriptorKind::Mutable);
        self.count = self.count.max(resource.count);
        let is_same = |known: &&mut Resource| known.name == resource.name && agree(structs, known, &resource);
        match self.resources.iter_mut().find(is_same) {
            Some(known) => widen(structs, known, resource),
            None => self.resources.push(resource),
        }
        // The first names the binding and gives its type: a texture before its sampler, and the fullest block.
        let rank =
            |it: &Resource| (it.kind == DescriptorKind::Sampler, std::cmp::Reverse(fullness(structs, &it.contents)));
        self.resources.sort_by_key(rank);
    }

    /// Whether the host can treat it as its first resource. It cannot where that is one view among several.
    #[doc(hidden)]
    pub fn has_one_type(&self, structs: &[Struct]) -> bool {
        let first = &self.resources[0];
        let is_its_sampler = |it: &Resource| it.kind == DescriptorKind::Sampler && first.kind != it.kind;
        self.kind != DescriptorKind::Mutable
            && self.resources.iter().all(|it| is_its_sampler(it) || agree(structs, first, it))
    }
}

fn fullness(structs: &[Struct], contents: &Contents) -> (u32, usize) {
    match contents {
        Contents::Single(data) | Contents::Elements { element: data, .. } => match data.kind {
            DataKind::Struct(index) => (data.size, structs[index].members.len()),
            _ => (data.size, 0),
        },
        _ => (0, 0),
    }
}

fn widen(structs: &[Struct], known: &mut Resource, other: Resource) {
    if other.access != Access::Read {
        known.access = other.access;
    }
    if fullness(structs, &other.contents) > fullness(structs, &known.contents) {
        known.contents = other.contents;
    }
}

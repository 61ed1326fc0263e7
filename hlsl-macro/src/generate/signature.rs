//! Computes signatures, which are hashes of the names, types and offsets of a struct or resource.
//!
//! Two macro calls cannot see each other, so each embeds its signatures and the generated code compares them.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use hlsl_core::reflect::{Contents, Data, DataKind, Enum, Reflection, Resource};

/// The standard hasher may change between two versions of Rust, and generated code should not.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The signature of an enum, which covers the enumerators and their values.
pub(super) fn enum_signature(definition: &Enum) -> u64 {
    hash((definition.scalar, definition.enumerators.iter().map(|it| (&it.name, it.bits)).collect::<Vec<_>>()))
}

/// The signature of each struct of a reflection, by its index. The struct's own name is not hashed.
pub(super) struct Signatures<'a> {
    reflection: &'a Reflection,
    structs: Vec<u64>,
}

impl<'a> Signatures<'a> {
    pub fn new(reflection: &'a Reflection) -> Self {
        let mut signatures = Self { reflection, structs: Vec::new() };
        // Reflection lists a struct after those that it holds, so their signatures are already known.
        for definition in &reflection.structs {
            let members =
                definition.members.iter().map(|it| (&it.name, it.offset, signatures.data(&it.data), &it.bit_fields));
            let signature = hash((definition.size, members.collect::<Vec<_>>()));
            signatures.structs.push(signature);
        }
        signatures
    }

    pub fn structure(&self, index: usize) -> u64 {
        self.structs[index]
    }

    fn data(&self, data: &Data) -> u64 {
        match &data.kind {
            DataKind::Struct(index) => self.structs[*index],
            DataKind::Array { element, length, stride, .. } => hash((self.data(element), length, stride)),
            kind => {
                // A module's indices mean nothing to another, so what they stand for is hashed. An enumerator that is
                // added under a define changes no layout, so only the enum's name counts.
                let pointee = data.pointee.map(|index| self.reflection.pointees[index].signature);
                hash((data.size, kind, pointee, data.enumeration.map(|index| &self.reflection.enums[index].name)))
            }
        }
    }

    /// The signature of a resource. How a module uses it is not hashed, and nor is the name of a buffer's element type.
    pub fn resource(&self, resource: &Resource) -> u64 {
        let contents = match &resource.contents {
            Contents::Single(data) => self.data(data),
            Contents::Elements { element, stride, .. } => hash((self.data(element), stride)),
            Contents::Image(image) => hash(&image.format),
            _ => 0,
        };
        // A buffer's contents are hashed above, so the name of their type does not count here.
        let type_name = match resource.contents {
            Contents::Single(_) | Contents::Elements { .. } => &resource.template_name,
            _ => &resource.type_name,
        };
        hash((&resource.name, type_name, resource.count, contents))
    }
}

//! Computes signatures, which are hashes of the names, types and offsets of a struct or resource.
//!
//! Two macro calls cannot see each other, so each embeds its signatures and the generated code compares them.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use hlsl_core::reflect::{Contents, Data, DataKind, Reflection, Resource};

/// The standard hasher may change between two versions of Rust, and generated code should not.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The signature of each struct of a reflection, by its index. The struct's own name is not hashed.
pub(super) struct Signatures(Vec<u64>);

impl Signatures {
    pub fn new(reflection: &Reflection) -> Self {
        let mut signatures = Self(Vec::new());
        // Reflection lists a struct after those that it holds, so their signatures are already known.
        for definition in &reflection.structs {
            let members =
                definition.members.iter().map(|it| (&it.name, it.offset, signatures.data(&it.data), &it.bit_fields));
            let signature = hash((definition.size, members.collect::<Vec<_>>()));
            signatures.0.push(signature);
        }
        signatures
    }

    pub fn structure(&self, index: usize) -> u64 {
        self.0[index]
    }

    fn data(&self, data: &Data) -> u64 {
        match &data.kind {
            DataKind::Struct(index) => self.0[*index],
            DataKind::Array { element, length, stride, .. } => hash((self.data(element), length, stride)),
            _ => hash(data),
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

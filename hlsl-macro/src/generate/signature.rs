//! Hashes of names, types and offsets, by which modules that cannot see each other tell that they agree.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use hlsl_core::reflect::{Contents, Data, DataKind, Reflection, Resource};

/// The standard hasher may change between two versions of Rust, and generated code should not.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = FnvHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The signature of each struct. Its own name is no part of it.
pub(super) struct Signatures(Vec<u64>);

impl Signatures {
    pub fn new(reflection: &Reflection) -> Self {
        let mut signatures = Self(Vec::new());
        // A struct comes after those that it holds.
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

    /// How a module happens to use the resource is no part of it.
    pub fn resource(&self, resource: &Resource) -> u64 {
        let (contents, type_name) = match &resource.contents {
            Contents::Single(data) => (self.data(data), resource.type_name.split('<').next()),
            Contents::Elements { element, stride, .. } => {
                (hash((self.data(element), stride)), resource.type_name.split('<').next())
            }
            Contents::Image(image) => (hash(&image.format), Some(resource.type_name.as_str())),
            _ => (0, Some(resource.type_name.as_str())),
        };
        hash((&resource.name, type_name, resource.count, contents))
    }
}

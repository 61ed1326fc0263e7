//! Tells which structs and enums of different shaders are the same type.
//!
//! Two are the same if they agree in name, members, layout and static members, and so do all the types that they hold
//! or point to. Pointers can form cycles, so an identity is a hash of everything that can be reached, in the order in
//! which it is first met.

use std::hash::{Hash, Hasher};

use hlsl_core::reflect::{Data, Reflection};

use super::same_types::TypeId;
use super::signature::enum_signature;
use super::structs::{Structs, innermost_struct};
use super::values::Values;

pub(super) struct Identities<'a> {
    pub reflection: &'a Reflection,
    pub structs: &'a Structs<'a>,
    pub values: &'a Values<'a>,
}

impl Identities<'_> {
    pub fn of(&self, root: TypeId) -> u64 {
        let (mut hasher, mut met, mut next) = (fnv::FnvHasher::default(), vec![root], 0);
        let mut positions = vec![None; self.reflection.structs.len() + self.reflection.enums.len()];
        positions[self.slot(root)] = Some(0);
        while let Some(&ty) = met.get(next) {
            for part in self.describe(ty, &mut hasher) {
                let position = positions[self.slot(part)].get_or_insert_with(|| {
                    met.push(part);
                    met.len() - 1
                });
                position.hash(&mut hasher);
            }
            next += 1;
        }
        hasher.finish()
    }

    fn slot(&self, ty: TypeId) -> usize {
        match ty {
            TypeId::Struct(index) => index,
            TypeId::Enum(index) => self.reflection.structs.len() + index,
        }
    }

    /// Hashes what `ty` is by itself, and returns the types that it names.
    fn describe(&self, ty: TypeId, hasher: &mut impl Hasher) -> Vec<TypeId> {
        let mut parts = Vec::new();
        match ty {
            TypeId::Enum(index) => {
                let definition = &self.reflection.enums[index];
                (&definition.path, &definition.name, enum_signature(definition)).hash(hasher);
                self.values.is_shared(index).hash(hasher);
            }
            TypeId::Struct(index) => {
                let definition = &self.reflection.structs[index];
                (&definition.name, self.structs.signatures.structure(index), self.structs.is_shared(index))
                    .hash(hasher);
                definition.members.iter().for_each(|member| self.add_parts(&member.data, &mut parts));
                for constant in self.values.static_members(index) {
                    (&constant.name, self.reflection.type_name(&constant.data), &constant.scalars).hash(hasher);
                    self.add_parts(&constant.data, &mut parts);
                }
            }
        }
        parts
    }

    fn add_parts(&self, data: &Data, parts: &mut Vec<TypeId>) {
        let pointee = data.innermost().pointee.map(|index| &self.reflection.pointees[index].data);
        parts.extend(innermost_struct(pointee.unwrap_or(data)).map(TypeId::Struct));
        parts.extend(data.innermost().enumeration.map(TypeId::Enum));
    }
}

//! The public description of a shader's named constants and enums, and how those of several programs are merged.
//!
//! Where two files or variants give one name different values, that name has no one value and is left out.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Data, Scalar};

/// A `static const` whose value is known, an enumerator of an enum that has no name, or a macro that was exported.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedConstant {
    /// The namespaces and structs around it, outermost first.
    pub path: Vec<String>,
    /// Its name in HLSL.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its type, tightly packed. That is a scalar, vector or matrix, or an array of them.
    pub data: Data,
    /// The bits of each scalar, in the order of an initializer list.
    pub scalars: Vec<u64>,
    /// Whether it belongs to these shaders, and not just to a large header that they include. The macro generates only
    /// those that do.
    pub is_exported: bool,
}

/// An enum that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enum {
    /// The namespaces and structs around it, outermost first.
    pub path: Vec<String>,
    /// Its name in HLSL.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// The integer that stores it.
    pub scalar: Scalar,
    /// Its enumerators, in order.
    pub enumerators: Vec<Enumerator>,
    /// As [`NamedConstant::is_exported`]. It is also true if any reflected data has this type.
    pub is_exported: bool,
}

/// One value of an [`Enum`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enumerator {
    /// Its name in HLSL.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// The bits of its value.
    pub bits: u64,
}

/// The name with its namespaces, as HLSL writes it.
pub(super) fn whole_name(path: &[String], name: &str) -> String {
    path.iter().map(|segment| format!("{segment}::")).collect::<String>() + name
}

/// The constants and enums of all the programs that are reflected together.
#[derive(Default)]
pub(super) struct ValueTable {
    constants: Vec<NamedConstant>,
    pub enums: Vec<Enum>,
    constant_indices: FxHashMap<String, usize>,
    enum_indices: FxHashMap<(String, Scalar), usize>,
    /// The whole names of the constants and enumerators that have had two values.
    pub conflicts: BTreeSet<String>,
}

impl ValueTable {
    pub fn add_constant(&mut self, constant: NamedConstant) {
        match self.constant_indices.entry(whole_name(&constant.path, &constant.name)) {
            Entry::Vacant(entry) => {
                entry.insert(self.constants.len());
                self.constants.push(constant);
            }
            Entry::Occupied(entry) => {
                let known = &mut self.constants[*entry.get()];
                if (&known.data, &known.scalars) != (&constant.data, &constant.scalars) {
                    self.conflicts.insert(entry.key().clone());
                } else if constant.is_exported && !known.is_exported {
                    *known = constant;
                }
            }
        }
    }

    /// Returns the enum's index.
    pub fn add_enum(&mut self, definition: Enum) -> usize {
        let name = whole_name(&definition.path, &definition.name);
        let index = *self.enum_indices.entry((name.clone(), definition.scalar)).or_insert(self.enums.len());
        let Some(known) = self.enums.get_mut(index) else {
            self.enums.push(definition);
            return index;
        };
        known.is_exported |= definition.is_exported;
        let values: FxHashMap<_, _> = known.enumerators.iter().map(|it| (it.name.clone(), it.bits)).collect();
        for enumerator in definition.enumerators {
            match values.get(&enumerator.name) {
                None => known.enumerators.push(enumerator),
                Some(&bits) if bits != enumerator.bits => {
                    _ = self.conflicts.insert(format!("{name}::{}", enumerator.name))
                }
                Some(_) => {}
            }
        }
        index
    }

    pub fn finish(mut self) -> (Vec<NamedConstant>, Vec<Enum>) {
        if !self.conflicts.is_empty() {
            self.constants.retain(|it| !self.conflicts.contains(&whole_name(&it.path, &it.name)));
            for Enum { path, name, enumerators, .. } in &mut self.enums {
                enumerators.retain(|it| !self.conflicts.contains(&format!("{}::{}", whole_name(path, name), it.name)));
            }
        }
        for index in self.constants.iter().filter(|it| it.is_exported).filter_map(|it| it.data.innermost().enumeration)
        {
            self.enums[index].is_exported = true;
        }
        (self.constants, self.enums)
    }
}

//! Generates a Rust constant for each named constant, and a newtype for each enum, in modules that follow HLSL's
//! namespaces.
//!
//! An enum is no Rust `enum`, because a shader may store any integer in it. Its enumerators are constants of the newtype.

use hlsl_core::reflect::{Data, DataKind, Enum, NamedConstant, Reflection, Scalar};

use super::code::{Code, byte_string, lines, list, string, strings};
use super::derives::{self, Derives};
use super::items::Items;
use super::names::{Namespace, documentation};
use super::same_types::{Identity, TypeId, add_type};
use super::signature::enum_signature;
use super::structs::Structs;
use super::types::{RustType, array};
use super::{FACADE_ALIAS, PRIMITIVES};
use crate::arguments::Shared;

/// The names that generated functions and derives give their parameters. A constant of such a name would turn the
/// parameter into a pattern.
const LOCALS: &[&str] =
    &["f", "it", "new_element", "new_value", "other", "slot_index", "state", "this", "variant", "visit", "whole"];

/// An array with more scalars than this is written as one string of bytes, which is far cheaper for rustc.
const LISTED_SCALARS: usize = 64;

/// The generated module, or one for a namespace in it.
struct Scope<'a> {
    /// Its name in HLSL.
    name: &'a str,
    /// The modules that lead to it from the generated one.
    path: Vec<String>,
    types: Namespace,
    values: Namespace,
    constants: Vec<(String, &'a NamedConstant)>,
    enums: Vec<usize>,
    children: Vec<Scope<'a>>,
}

pub(super) struct Values<'a> {
    reflection: &'a Reflection,
    derives: &'a Derives,
    root: Scope<'a>,
    /// The path of each enum from the generated module. It is empty for one that is not generated.
    enum_paths: Vec<Vec<String>>,
    shared: Vec<Option<&'a Shared>>,
    members: Vec<StaticMember<'a>>,
}

struct StaticMember<'a> {
    /// The index of its struct.
    owner: usize,
    name: String,
    constant: &'a NamedConstant,
}

impl<'a> Scope<'a> {
    fn new(name: &'a str, path: Vec<String>, types: Namespace, taken: &[&str]) -> Self {
        let (constants, enums, children) = Default::default();
        Self { name, path, types, values: Namespace::with(&[LOCALS, taken].concat()), constants, enums, children }
    }

    fn descend(&mut self, path: &'a [String]) -> &mut Self {
        let [name, rest @ ..] = path else { return self };
        let index = self.children.iter().position(|child| child.name == name).unwrap_or_else(|| {
            let path = [&self.path[..], &[self.types.claim(name)]].concat();
            self.children.push(Scope::new(name, path, Namespace::with(&[PRIMITIVES, &[FACADE_ALIAS]].concat()), &[]));
            self.children.len() - 1
        });
        self.children[index].descend(rest)
    }
}

impl<'a> Values<'a> {
    /// Names everything. `types` and `taken` are the names that the module has given to other types and values.
    pub fn new(
        reflection: &'a Reflection,
        derives: &'a Derives,
        structs: &Structs,
        types: Namespace,
        taken: &[&str],
    ) -> Self {
        let mut root = Scope::new("", Vec::new(), types, taken);
        let mut enum_paths = vec![Vec::new(); reflection.enums.len()];
        for (index, definition) in reflection.enums.iter().enumerate().filter(|(_, it)| it.is_exported) {
            let scope = root.descend(&definition.path);
            // A tuple struct's name is a value too.
            let name = scope.types.claim_with(&definition.name, &mut scope.values);
            enum_paths[index] = [&scope.path[..], &[name]].concat();
            scope.enums.push(index);
        }
        let mut members = Vec::<StaticMember>::new();
        for constant in reflection.named_constants.iter().filter(|it| it.is_exported) {
            match constant.path.last().and_then(|owner| structs.defined(owner)) {
                Some(owner) => {
                    let name = Namespace::with(&["new"]).claim(&constant.name);
                    if !members.iter().any(|known| known.owner == owner && known.name == name) {
                        members.push(StaticMember { owner, name, constant });
                    }
                }
                None => {
                    let scope = root.descend(&constant.path);
                    scope.constants.push((scope.values.claim(&constant.name), constant));
                }
            }
        }
        Self { reflection, derives, root, enum_paths, shared: vec![None; reflection.enums.len()], members }
    }

    /// The names of the generated module's values, which no parameter may have.
    pub fn value_names(&self) -> &Namespace {
        &self.root.values
    }

    /// Claims a further name among the generated module's types.
    pub fn claim_type(&mut self, name: &str) -> String {
        self.root.types.claim(name)
    }

    /// Claims a further name among the generated module's values.
    pub fn claim_value(&mut self, name: &str) -> String {
        self.root.values.claim(name)
    }

    /// Takes the enum that `item` names from its module. Returns false if this module has no such enum.
    pub fn share(&mut self, item: &'a Shared) -> bool {
        let index = self.enum_paths.iter().position(|path| path.last().is_some_and(|name| item.name == name));
        index.map(|index| self.shared[index] = Some(item)).is_some()
    }

    pub fn is_shared(&self, enumeration: usize) -> bool {
        self.shared[enumeration].is_some()
    }

    pub fn static_members(&self, owner: usize) -> impl Iterator<Item = &NamedConstant> {
        self.members.iter().filter(move |member| member.owner == owner).map(|member| member.constant)
    }

    /// The path of an enum, from a module that lies `depth` below the generated one.
    pub fn enum_path(&self, index: usize, depth: usize) -> Code {
        format!("{}{}", "super::".repeat(depth), self.enum_paths[index].join("::"))
    }

    pub fn generate(&self, structs: &Structs, identity: Identity, items: &mut Items) {
        self.scope(&self.root, identity, items);
        for StaticMember { owner, name, constant } in &self.members {
            let path = structs.rust_name(*owner);
            let steady = format!("impl {path} {{ {} }}", self.constant(name, constant, 0));
            add_type(items, TypeId::Struct(*owner), identity, path, Items { steady, ..Items::default() });
        }
        for (shared, definition) in self.shared.iter().zip(&self.reflection.enums) {
            if let Some(shared) = shared {
                items.at_call += &shared.as_type(enum_signature(definition), "an enumerator or its value");
            }
        }
    }

    fn scope(&self, scope: &Scope, identity: Identity, items: &mut Items) {
        let depth = scope.path.len();
        for (name, constant) in &scope.constants {
            // The path to an enum may be longer than it need be, which a lint would find.
            let names_enum = constant.data.innermost().enumeration.is_some();
            *(if names_enum { &mut items.at_call } else { &mut items.steady }) += &self.constant(name, constant, depth);
        }
        for &index in &scope.enums {
            let name = &self.enum_paths[index][depth];
            match self.shared[index] {
                None => {
                    let own = self.enumeration(name, &self.reflection.enums[index]);
                    add_type(items, TypeId::Enum(index), identity, &self.enum_path(index, 0), own);
                }
                Some(_) if depth == 0 => {}
                Some(_) => items.at_call += &format!("pub use {}{name};", "super::".repeat(depth)),
            }
        }
        for child in &scope.children {
            let mut inner = Items::default();
            self.scope(child, identity, &mut inner);
            let docs = documentation(None, &format!("The constants and enums of `{}`.", child.name));
            items.add_module(&format!("{docs} pub mod {}", child.path[depth]), &self.derives.imports(), inner);
        }
    }

    fn constant(&self, name: &str, constant: &NamedConstant, depth: usize) -> Code {
        let NamedConstant { data, scalars, .. } = constant;
        let (ty, scalar) = (self.type_of(data, depth), data.scalar().unwrap_or(Scalar::U64));
        let is_plain = scalar != Scalar::Bool && !matches!(data.innermost().kind, DataKind::Matrix { .. });
        let value = if is_plain && scalars.len() > LISTED_SCALARS {
            let (size, mut bytes) = (scalar.size() as usize, Vec::new());
            for bits in scalars {
                bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
            }
            format!("__hlsl::table(*{}, {size})", byte_string(&bytes))
        } else {
            self.value(data, scalars, depth)
        };
        let ours = format!("HLSL's `{} {}`.", self.reflection.type_name(data), constant.name);
        format!("{} pub const {name}: {ty} = {value};", documentation(constant.documentation.as_deref(), &ours))
    }

    fn type_of(&self, data: &Data, depth: usize) -> Code {
        match (&data.kind, data.enumeration) {
            (_, Some(index)) => self.enum_path(index, depth),
            (DataKind::Scalar(scalar), _) => scalar_type(*scalar),
            (DataKind::Vector(scalar, length), _) => array(&scalar_type(*scalar), (*length).into()),
            (DataKind::Array { element, length, .. }, _) => array(&self.type_of(element, depth), *length),
            _ => RustType::of(data, &|_| unreachable!("a constant holds no struct")).code,
        }
    }

    fn value(&self, data: &Data, scalars: &[u64], depth: usize) -> Code {
        let parts = |count: u32| scalars.chunks((scalars.len() / count.max(1) as usize).max(1));
        match data.kind {
            DataKind::Array { ref element, length, .. } => {
                format!("[{}]", list(parts(length).map(|part| self.value(element, part, depth))))
            }
            DataKind::Vector(scalar, _) => format!("[{}]", list(scalars.iter().map(|&bits| literal(scalar, bits)))),
            DataKind::Matrix { scalar, rows, .. } => {
                let stored = |&bits: &u64| match (literal(scalar, bits), scalar) {
                    (truth, Scalar::Bool) => format!("__hlsl::Bool::new({truth})"),
                    (number, _) => number,
                };
                let rows = list(parts(rows.into()).map(|row| format!("[{}]", list(row.iter().map(stored)))));
                format!("__hlsl::Matrix::from_rows([{rows}])")
            }
            _ => match (literal(data.scalar().unwrap_or(Scalar::U64), scalars[0]), data.enumeration) {
                (value, Some(index)) => format!("{}({value})", self.enum_path(index, depth)),
                (value, None) => value,
            },
        }
    }

    fn enumeration(&self, name: &str, definition: &Enum) -> Items {
        // An enum of `bool` is stored in four bytes, as any `bool` is.
        let scalar = if definition.scalar == Scalar::Bool { Scalar::U32 } else { definition.scalar };
        let (integer, mut names) = (scalar_type(scalar), Namespace::default());
        let enumerators = lines(definition.enumerators.iter().map(|it| {
            let docs = documentation(it.documentation.as_deref(), &format!("It is {}.", scalar.spell(it.bits)));
            format!("{docs} pub const {}: Self = Self({});", names.claim(&it.name), literal(scalar, it.bits))
        }));
        let (title, labels) = (string(&definition.name), strings(definition.enumerators.iter().map(|it| &it.name)));
        let values = list(definition.enumerators.iter().map(|it| literal(scalar, it.bits)));
        let debug = derives::debug("", name, &format!("__hlsl::debug_enum(f, {title}, self.0, {labels}, &[{values}])"));
        let docs = documentation(definition.documentation.as_deref(), &format!("HLSL's `enum {}`.", definition.name));
        let (signed, derives) =
            (derives::signed(name, enum_signature(definition)), self.derives.attributes(&["Eq", "Hash"]));
        let mut items = Items::default();
        // Only a derived `PartialEq` lets the enumerators be patterns.
        items.at_call += &format!(
            "{docs} #[derive(__hlsl::StdPartialEq, __hlsl::Hash)] {derives} #[repr(transparent)]
            pub struct {name}(pub {integer});

            impl __hlsl::From<{integer}> for {name} {{ fn from(it: {integer}) -> Self {{ Self(it) }} }}
            impl __hlsl::From<{name}> for {integer} {{ fn from(it: {name}) -> Self {{ it.0 }} }}"
        );
        derives::plain_traits(name, &mut items);
        items.steady += &format!(
            "impl {name} {{ {enumerators} }}
            {signed} {debug}
            impl __hlsl::StdEq for {name} {{}}

            impl ::core::ops::BitOr for {name} {{
                type Output = Self;
                fn bitor(self, other: Self) -> Self {{ Self(self.0 | other.0) }}
            }}"
        );
        items
    }
}

/// The type of a scalar that need not have its bytes in a buffer, so that a `bool` is Rust's own.
pub(super) fn scalar_type(scalar: Scalar) -> Code {
    if scalar == Scalar::Bool { "bool".into() } else { RustType::scalar(scalar).code }
}

/// An expression of [`scalar_type`] that has exactly these bits.
pub(super) fn literal(scalar: Scalar, bits: u64) -> Code {
    let text = scalar.spell(bits);
    let has_no_literal = scalar == Scalar::F16 || text.ends_with("inf") || text == "NaN";
    if has_no_literal { format!("<{}>::from_bits({bits})", scalar_type(scalar)) } else { text }
}

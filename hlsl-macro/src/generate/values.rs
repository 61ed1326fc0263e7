//! Generates a Rust constant for each named constant, and a newtype for each enum, in modules that follow HLSL's
//! namespaces.
//!
//! An enum is no Rust `enum`, because a shader may store any integer in it. Its enumerators are constants of the newtype.

use std::hash::{Hash, Hasher};

use hlsl_core::reflect::{Data, DataKind, Enum, NamedConstant, Reflection, Scalar};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::names::{Namespace, documentation};
use super::structs::Structs;
use super::types::RustType;
use super::{FACADE_ALIAS, Facade, PRIMITIVES, number};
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
    path: Vec<Ident>,
    types: Namespace,
    values: Namespace,
    constants: Vec<(Ident, &'a NamedConstant)>,
    enums: Vec<usize>,
    children: Vec<Scope<'a>>,
}

pub(super) struct Values<'a> {
    facade: &'a Facade,
    reflection: &'a Reflection,
    root: Scope<'a>,
    /// The path of each enum from the generated module. It is empty for one that is not generated.
    enum_paths: Vec<Vec<Ident>>,
    shared: Vec<Option<&'a Shared>>,
    /// The static members of generated structs, each after the struct's name.
    members: Vec<(Ident, Ident, &'a NamedConstant)>,
}

impl<'a> Scope<'a> {
    fn new(name: &'a str, path: Vec<Ident>, types: Namespace, taken: &[&str]) -> Self {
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
        facade: &'a Facade,
        reflection: &'a Reflection,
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
        let mut members = Vec::new();
        for constant in reflection.named_constants.iter().filter(|it| it.is_exported) {
            match constant.path.last().and_then(|owner| structs.defined_name(owner)) {
                Some(owner) => {
                    let name = Namespace::with(&["new"]).claim(&constant.name);
                    if !members.iter().any(|(theirs, known, _)| (theirs, known) == (&owner, &name)) {
                        members.push((owner, name, constant));
                    }
                }
                None => {
                    let scope = root.descend(&constant.path);
                    scope.constants.push((scope.values.claim(&constant.name), constant));
                }
            }
        }
        Self { facade, reflection, root, enum_paths, shared: vec![None; reflection.enums.len()], members }
    }

    /// The names of the generated module's values, which no parameter may have.
    pub fn value_names(&self) -> &Namespace {
        &self.root.values
    }

    /// Claims a further name among the generated module's types.
    pub fn claim_type(&mut self, name: &str) -> Ident {
        self.root.types.claim(name)
    }

    /// Claims a further name among the generated module's values.
    pub fn claim_value(&mut self, name: &str) -> Ident {
        self.root.values.claim(name)
    }

    /// Takes the enum that `item` names from its module. Returns false if this module has no such enum.
    pub fn share(&mut self, item: &'a Shared) -> bool {
        let index = self.enum_paths.iter().position(|path| path.last() == Some(&item.name));
        index.map(|index| self.shared[index] = Some(item)).is_some()
    }

    /// The path of an enum, from a module that lies `depth` below the generated one.
    pub fn enum_path(&self, index: usize, depth: usize) -> TokenStream {
        let (up, path) = (vec![quote!(super); depth], &self.enum_paths[index]);
        quote!(self #(::#up)* #(::#path)*)
    }

    pub fn items(&self) -> TokenStream {
        let members = self.members.iter().map(|(owner, name, constant)| {
            let constant = self.constant(name, constant, 0);
            quote!(impl #owner { #constant })
        });
        let shared = self.shared.iter().zip(&self.reflection.enums);
        let checks = shared.filter_map(|(shared, it)| {
            Some((*shared)?.as_type(self.facade, signature(it), "an enumerator or its value"))
        });
        let root = self.scope(&self.root);
        quote!(#root #(#members)* #(#checks)*)
    }

    fn scope(&self, scope: &Scope) -> TokenStream {
        let depth = scope.path.len();
        let constants = scope.constants.iter().map(|(name, constant)| self.constant(name, constant, depth));
        let enums = scope.enums.iter().map(|&index| {
            let (name, up) = (self.enum_paths[index].last().expect("it has been named"), vec![quote!(super); depth]);
            match self.shared[index] {
                None => self.enumeration(name, &self.reflection.enums[index]),
                Some(_) if depth == 0 => quote!(),
                Some(_) => quote!(pub use #(#up::)* #name;),
            }
        });
        let children = scope.children.iter().map(|child| {
            let (name, items, imports) = (child.path.last(), self.scope(child), self.facade.imports());
            let documentation = format!("The constants and enums of `{}`.", child.name);
            quote!(#[doc = #documentation] pub mod #name { #imports #items })
        });
        quote!(#(#constants)* #(#enums)* #(#children)*)
    }

    fn constant(&self, name: &Ident, constant: &NamedConstant, depth: usize) -> TokenStream {
        let NamedConstant { data, scalars, .. } = constant;
        let (facade, ty, scalar) = (self.facade, self.type_of(data, depth), data.scalar().unwrap_or(Scalar::U64));
        let is_plain = scalar != Scalar::Bool && !matches!(data.innermost().kind, DataKind::Matrix { .. });
        let value = if is_plain && scalars.len() > LISTED_SCALARS {
            let size = scalar.size() as usize;
            let bytes: Vec<_> = scalars.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect();
            let (bytes, size) = (Literal::byte_string(&bytes), number(size));
            quote!(#facade::table(*#bytes, #size))
        } else {
            self.value(data, scalars, depth)
        };
        let ours = format!("HLSL's `{} {}`.", self.reflection.type_name(data), constant.name);
        let documentation = documentation(constant.documentation.as_deref(), &ours);
        quote!(#documentation pub const #name: #ty = #value;)
    }

    fn type_of(&self, data: &Data, depth: usize) -> TokenStream {
        let repeated = |element: TokenStream, length: u32| RustType::plain(element, 0, 1).repeated(length).tokens;
        match (&data.kind, data.enumeration) {
            (_, Some(index)) => self.enum_path(index, depth),
            (DataKind::Scalar(scalar), _) => scalar_type(self.facade, *scalar),
            (DataKind::Vector(scalar, length), _) => repeated(scalar_type(self.facade, *scalar), (*length).into()),
            (DataKind::Array { element, length, .. }, _) => repeated(self.type_of(element, depth), *length),
            _ => RustType::of(self.facade, data, &|_| unreachable!("a constant holds no struct")).tokens,
        }
    }

    fn value(&self, data: &Data, scalars: &[u64], depth: usize) -> TokenStream {
        let facade = self.facade;
        let parts = |count: u32| scalars.chunks((scalars.len() / count.max(1) as usize).max(1));
        match data.kind {
            DataKind::Array { ref element, length, .. } => {
                let elements = parts(length).map(|part| self.value(element, part, depth));
                quote!([#(#elements),*])
            }
            DataKind::Vector(scalar, _) => {
                let lanes = scalars.iter().map(|&bits| literal(facade, scalar, bits));
                quote!([#(#lanes),*])
            }
            DataKind::Matrix { scalar, rows, .. } => {
                let stored = |&bits: &u64| match (literal(facade, scalar, bits), scalar) {
                    (truth, Scalar::Bool) => quote!(#facade::Bool::new(#truth)),
                    (number, _) => number,
                };
                let rows = parts(rows.into()).map(|row| row.iter().map(stored)).map(|row| quote!([#(#row),*]));
                quote!(#facade::Matrix::from_rows([#(#rows),*]))
            }
            _ => {
                let (value, wrapper) =
                    (literal(facade, data.scalar().unwrap_or(Scalar::U64), scalars[0]), data.enumeration);
                wrapper.map(|index| self.enum_path(index, depth)).map_or(value.clone(), |path| quote!(#path(#value)))
            }
        }
    }

    fn enumeration(&self, name: &Ident, definition: &Enum) -> TokenStream {
        let facade = self.facade;
        // An enum of `bool` is stored in four bytes, as any `bool` is.
        let scalar = if definition.scalar == Scalar::Bool { Scalar::U32 } else { definition.scalar };
        let (integer, mut names) = (scalar_type(facade, scalar), Namespace::default());
        let enumerators: Vec<_> = definition.enumerators.iter().map(|it| names.claim(&it.name)).collect();
        let labels = definition.enumerators.iter().map(|it| &it.name);
        let values: Vec<_> = definition.enumerators.iter().map(|it| literal(facade, scalar, it.bits)).collect();
        let docs = definition
            .enumerators
            .iter()
            .map(|it| documentation(it.documentation.as_deref(), &format!("It is {}.", scalar.spell(it.bits))));
        let ours = format!("HLSL's `enum {}`.", definition.name);
        let (documentation, title) = (documentation(definition.documentation.as_deref(), &ours), &definition.name);
        let (signature, derives) = (signature(definition), facade.derives(&["Eq", "Hash"]));
        quote! {
            #documentation
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::default::Default)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
            #derives
            #[repr(transparent)]
            pub struct #name(pub #integer);

            impl #name {
                #(#docs pub const #enumerators: Self = Self(#values);)*
            }

            unsafe impl #facade::Zeroable for #name {}
            unsafe impl #facade::Pod for #name {}
            impl #facade::Signed for #name { const SIGNATURE: u64 = #signature; }

            impl ::core::convert::From<#integer> for #name {
                fn from(it: #integer) -> Self {
                    Self(it)
                }
            }

            impl ::core::convert::From<#name> for #integer {
                fn from(it: #name) -> Self {
                    it.0
                }
            }

            impl ::core::ops::BitOr for #name {
                type Output = Self;

                fn bitor(self, other: Self) -> Self {
                    Self(self.0 | other.0)
                }
            }

            impl ::core::fmt::Debug for #name {
                fn fmt(&self, f: &mut #facade::Formatter<'_>) -> #facade::Formatted {
                    #facade::debug_enum(f, #title, self.0, &[#(#labels),*], &[#(#values),*])
                }
            }
        }
    }
}

/// A hash of the enumerators and their values.
fn signature(definition: &Enum) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    definition.scalar.hash(&mut hasher);
    definition.enumerators.iter().for_each(|it| (&it.name, it.bits).hash(&mut hasher));
    hasher.finish()
}

/// The type of a scalar that need not have its bytes in a buffer, so that a `bool` is Rust's own.
pub(super) fn scalar_type(facade: &Facade, scalar: Scalar) -> TokenStream {
    if scalar == Scalar::Bool { quote!(bool) } else { RustType::scalar(facade, scalar).tokens }
}

/// An expression of [`scalar_type`] that has exactly these bits.
pub(super) fn literal(facade: &Facade, scalar: Scalar, bits: u64) -> TokenStream {
    let (ty, text) = (scalar_type(facade, scalar), scalar.spell(bits));
    if scalar == Scalar::F16 || text.ends_with("inf") || text == "NaN" {
        let bits = number(bits);
        return quote!(<#ty>::from_bits(#bits));
    }
    text.parse().expect("a number, `true` or `false`")
}

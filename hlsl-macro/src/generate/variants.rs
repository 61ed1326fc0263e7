//! Generates `Variant`, the typed key that chooses one of a module's permutations.
//!
//! It has a field for each define: a `bool` if the values are 0 and 1, and otherwise an enum. Its `index` follows the
//! order in which the variants were compiled, with the last define changing fastest.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Namespace, camel_case, snake_case};
use super::number;
use crate::arguments::Permutation;

pub(super) struct VariantKey {
    axes: Vec<Axis>,
}

/// One define, as a field of the key.
struct Axis {
    field: Ident,
    documentation: String,
    ty: TokenStream,
    /// An expression for each value, in the order in which they were listed.
    values: Vec<TokenStream>,
    /// The definition of the field's enum, or `None` if the field is a `bool`.
    definition: Option<TokenStream>,
}

impl VariantKey {
    pub fn new(permutations: &[Permutation], types: &mut Namespace) -> Option<Self> {
        permutations.first().map(|_| types.claim("Variant"))?;
        let mut fields = Namespace::default();
        Some(Self { axes: permutations.iter().map(|it| Axis::new(it, &mut fields, types)).collect() })
    }

    pub fn items(&self) -> TokenStream {
        let fields: Vec<_> = self.axes.iter().map(|axis| &axis.field).collect();
        let (docs, types) = (self.axes.iter().map(|axis| &axis.documentation), self.axes.iter().map(|axis| &axis.ty));
        let definitions = self.axes.iter().map(|axis| &axis.definition);
        let (mut all, mut index) = (vec![TokenStream::new()], quote!(0));
        for Axis { field, values, .. } in &self.axes {
            all = all
                .iter()
                .flat_map(|earlier| values.iter().map(move |value| quote!(#earlier #field: #value,)))
                .collect();
            let (count, positions) = (number(values.len()), (0..values.len()).map(number));
            index = quote!((#index) * #count + match self.#field { #(#values => #positions,)* });
        }
        let count = number(all.len());
        quote! {
            /// Chooses one permutation. The default has the first value of each define.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
            pub struct Variant {
                #(#[doc = #docs] pub #fields: #types,)*
            }

            impl Variant {
                /// Every variant.
                pub const ALL: [Self; #count] = [#(Self { #all }),*];

                /// Its index in [`Self::ALL`].
                #[allow(unused_parens)]
                pub const fn index(self) -> usize {
                    #index
                }
            }

            impl ::core::default::Default for Variant {
                fn default() -> Self {
                    Self::ALL[0]
                }
            }

            #(#definitions)*
        }
    }
}

impl Axis {
    fn new(permutation: &Permutation, fields: &mut Namespace, types: &mut Namespace) -> Self {
        let name = &permutation.name.value;
        let (field, documentation) = (fields.claim(&snake_case(name)), format!("The define `{name}`."));
        let texts: Vec<_> = permutation.values.iter().map(|value| value.as_deref().unwrap_or("0")).collect();
        if let ["0", "1"] | ["1", "0"] = texts[..] {
            let values = texts.iter().map(|&text| if text == "1" { quote!(true) } else { quote!(false) }).collect();
            return Self { field, documentation, ty: quote!(bool), values, definition: None };
        }
        let (ty, mut names) = (types.claim(&camel_case(name)), Namespace::default());
        let variants: Vec<_> = texts.iter().map(|text| names.claim(&variant_name(text))).collect();
        let docs = texts.iter().map(|text| super::names::documentation(Some(text), ""));
        let definition = quote! {
            #[doc = #documentation]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
            pub enum #ty {
                #(#docs #variants,)*
            }
        };
        let values = variants.iter().map(|variant| quote!(#ty::#variant)).collect();
        Self { field, documentation, ty: quote!(#ty), values, definition: Some(definition) }
    }
}

/// Names the enum variant for a value: `BLINN_PHONG` gives `BlinnPhong`, `4` gives `N4`, and `-0.5` gives `Minus0_5`.
fn variant_name(value: &str) -> String {
    match value.strip_prefix('-') {
        Some(magnitude) => format!("Minus{magnitude}"),
        None if value.starts_with(|first: char| first.is_ascii_digit()) => format!("N{value}"),
        None => camel_case(value),
    }
}

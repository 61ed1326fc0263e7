//! Generates the `Specialization` struct, which has a field for each specialization constant.
//!
//! Its `Default` has the shader's own values, bit for bit. A shader with no such constants gets no struct.

use hlsl_core::reflect::SpecializationConstant;
use proc_macro2::TokenStream;
use quote::quote;

use super::names::{Namespace, documentation};
use super::values::{literal, scalar_type};
use super::{Facade, number};

pub(super) fn specialization(
    facade: &Facade,
    constants: &[SpecializationConstant],
    types: &mut Namespace,
) -> Option<TokenStream> {
    let name = constants.first().map(|_| types.claim("Specialization"))?;
    let mut names = Namespace::default();
    let fields: Vec<_> = constants.iter().map(|constant| names.claim(&constant.name)).collect();
    let docs =
        constants.iter().map(|it| documentation(it.documentation.as_deref(), &format!("Constant id {}.", it.id)));
    let field_types = constants.iter().map(|constant| scalar_type(facade, constant.scalar));
    let defaults = constants.iter().map(|constant| literal(facade, constant.scalar, constant.default));
    let (ids, texts) = (constants.iter().map(|it| number(it.id)), constants.iter().map(|it| it.id.to_string()));
    Some(quote! {
        /// Values for the specialization constants. The default is the shader's own.
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
        pub struct #name {
            #(#docs pub #fields: #field_types,)*
        }

        impl ::core::default::Default for #name {
            fn default() -> Self {
                Self { #(#fields: #defaults,)* }
            }
        }

        impl #facade::Specialize for #name {
            fn for_each(&self, visit: &mut dyn ::core::ops::FnMut(#facade::ConstantId, #facade::Constant)) {
                #(visit(#facade::ConstantId { number: #ids, text: #texts }, ::core::convert::Into::into(self.#fields));)*
            }
        }
    })
}

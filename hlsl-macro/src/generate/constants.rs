//! Generates the `Specialization` struct, which has a field for each specialization constant.
//!
//! Its `Default` has the shader's own values, bit for bit. A shader with no such constants gets no struct.

use hlsl_core::reflect::{Scalar, SpecializationConstant};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::fields::RustType;
use super::names::{Namespace, documentation};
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
    let field_types = constants.iter().map(|constant| field_type(facade, constant.scalar));
    let defaults = constants.iter().map(|constant| default(facade, constant));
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

fn field_type(facade: &Facade, scalar: Scalar) -> TokenStream {
    if scalar == Scalar::Bool { quote!(bool) } else { RustType::scalar(facade, scalar).tokens }
}

fn default(facade: &Facade, constant: &SpecializationConstant) -> TokenStream {
    let unused_bits = 64 - 8 * constant.scalar.size();
    let (ty, bits) = (field_type(facade, constant.scalar), constant.default << unused_bits);
    let (is_true, unsigned) = (bits != 0, number(bits >> unused_bits));
    let signed = Literal::i64_unsuffixed(bits.cast_signed() >> unused_bits);
    match constant.scalar {
        Scalar::Bool => quote!(#is_true),
        Scalar::F16 | Scalar::F32 | Scalar::F64 => quote!(<#ty>::from_bits(#unsigned)),
        Scalar::I16 | Scalar::I32 | Scalar::I64 => quote!(#signed),
        _ => quote!(#unsigned),
    }
}

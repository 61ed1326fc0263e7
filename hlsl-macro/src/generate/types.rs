//! Maps reflected data to the Rust types that have its bytes.

use hlsl_core::reflect::{Data, DataKind, Scalar};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::ident;
use super::{Facade, number};

/// A Rust type, with its size and alignment in bytes.
#[derive(Clone)]
pub(super) struct RustType {
    pub tokens: TokenStream,
    pub size: u32,
    pub alignment: u32,
    /// What the struct's `new` takes for a field of this type.
    pub parameter: Parameter,
}

#[derive(Clone)]
pub(super) enum Parameter {
    /// The type itself.
    Same,
    /// Anything that converts into it.
    Converted,
    Bool,
    Half,
    /// Anything that converts into this enum, whose integer the field holds.
    Enum(TokenStream),
    /// Anything that converts into an address of this pointee.
    Address(TokenStream),
}

impl Parameter {
    /// The parameter's type, and the field's value when the parameter is called `local`.
    pub fn convert(&self, facade: &Facade, field: &TokenStream, local: &Ident) -> [TokenStream; 2] {
        match self {
            Self::Same => [field.clone(), quote!(#local)],
            Self::Converted => [quote!(impl ::core::convert::Into<#field>), quote!(#local.into())],
            Self::Bool => [quote!(bool), quote!(#facade::Bool::new(#local))],
            Self::Half => [quote!(f32), quote!(#local.into())],
            Self::Enum(ty) => [quote!(impl ::core::convert::Into<#ty>), quote!(#local.into().0)],
            Self::Address(to) => {
                [quote!(impl ::core::convert::Into<#facade::DeviceAddress<#to>>), quote!(#local.into().get())]
            }
        }
    }
}

impl RustType {
    pub fn plain(tokens: TokenStream, size: u32, alignment: u32) -> Self {
        Self { tokens, size, alignment, parameter: Parameter::Same }
    }

    /// The type that has the bytes of `data`. `structure` gives the type of each struct, by its index.
    pub fn of(facade: &Facade, data: &Data, structure: &dyn Fn(usize) -> Self) -> Self {
        let converting = |tokens: TokenStream, alignment| Self {
            parameter: Parameter::Converted,
            ..Self::plain(tokens, data.size, alignment)
        };
        match data.kind {
            DataKind::Scalar(scalar) => Self::scalar(facade, scalar),
            DataKind::Vector(scalar, length) => {
                converting(Self::scalar(facade, scalar).repeated(length.into()).tokens, scalar.size())
            }
            DataKind::Matrix { scalar, rows, columns, row_major, stride, .. } => {
                let (component, size) = (Self::scalar(facade, scalar).tokens, scalar.size());
                if let Some(alias) = matrix_alias(data) {
                    return converting(quote!(#facade::matrices::#alias), size);
                }
                let [rows, columns, stride, length] =
                    [rows.into(), columns.into(), stride / size, data.size / size].map(number);
                converting(quote!(#facade::Matrix<#component, #rows, #columns, #row_major, #stride, #length>), size)
            }
            DataKind::Array { ref element, length, stride, .. } => {
                let element = Self::of(facade, element, structure);
                if element.size == stride {
                    return element.repeated(length);
                }
                let (room, element_type) = (storage_array(data.size, element.alignment), &element.tokens);
                let [length, stride] = [length, stride].map(number);
                converting(quote!(#facade::Array<#element_type, #length, #stride, #room>), element.alignment)
            }
            DataKind::Struct(index) => structure(index),
            DataKind::Address => Self::scalar(facade, Scalar::U64),
            _ => Self::plain(quote!(u8), 1, 1).repeated(data.size),
        }
    }

    pub fn scalar(facade: &Facade, scalar: Scalar) -> Self {
        let (tokens, parameter) = match scalar {
            Scalar::Bool => (quote!(#facade::Bool), Parameter::Bool),
            Scalar::F16 => (quote!(#facade::F16), Parameter::Half),
            other => (format!("{other:?}").to_lowercase().parse().expect("the name of a primitive"), Parameter::Same),
        };
        Self { tokens, size: scalar.size(), alignment: scalar.size(), parameter }
    }

    /// An array of this type.
    pub fn repeated(self, length: u32) -> Self {
        let (element, count) = (self.tokens, number(length));
        Self::plain(quote!([#element; #count]), self.size * length, self.alignment)
    }

    /// This type as a buffer's element, padded if need be so that its size is `stride`.
    pub fn padded_to(self, facade: &Facade, stride: u32) -> TokenStream {
        let (room, element) = (storage_array(stride, self.alignment), self.tokens);
        if self.size == stride { element } else { quote!(#facade::Padded<#element, #room>) }
    }
}

/// The name of a matrix's type in `hlsl::matrices`, if it has one there.
fn matrix_alias(data: &Data) -> Option<Ident> {
    let DataKind::Matrix { scalar: Scalar::F32, rows: rows @ 2.., columns: columns @ 2.., row_major, stride, .. } =
        data.kind
    else {
        return None;
    };
    let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
    let packing = if stride == 16 { "" } else { "Tight" };
    let has_alias = data.size == stride * u32::from(count) && (stride == 16 || stride == 4 * u32::from(length));
    has_alias.then(|| ident(&format!("{packing}{}Float{rows}x{columns}", if row_major { "RowMajor" } else { "" })))
}

/// An array of integers with this size and alignment, which is the storage of an `Array` or a `Padded`.
fn storage_array(size: u32, alignment: u32) -> TokenStream {
    let (word, count) = (ident(&format!("u{}", alignment * 8)), number(size / alignment));
    quote!([#word; #count])
}

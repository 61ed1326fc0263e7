//! Maps reflected data to Rust types, and generates a `#[repr(C)]` struct whose fields lie at given offsets.
//!
//! Every byte of such a struct belongs to a field or to explicit padding, which is what makes it `Pod`. A constant
//! assertion beside it checks its size and offsets against the shader's.

use hlsl_core::reflect::{BitField, Data, DataKind, Scalar};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Namespace, ident, snake_case};
use super::{Facade, number};

/// A Rust type, with its size and alignment in bytes.
#[derive(Clone)]
pub(super) struct RustType {
    pub tokens: TokenStream,
    pub size: u32,
    pub alignment: u32,
    /// The type that the struct's `new` takes for this field, if that is another type which converts to it.
    pub parameter: Option<TokenStream>,
}

impl RustType {
    pub fn plain(tokens: TokenStream, size: u32, alignment: u32) -> Self {
        Self { tokens, size, alignment, parameter: None }
    }

    /// The type that has the bytes of `data`. `structure` gives the type of each struct, by its index.
    pub fn of(facade: &Facade, data: &Data, structure: &dyn Fn(usize) -> Self) -> Self {
        let converting = |tokens: TokenStream, alignment| Self {
            parameter: Some(quote!(impl ::core::convert::Into<#tokens>)),
            ..Self::plain(tokens, data.size, alignment)
        };
        match data.kind {
            DataKind::Scalar(scalar) => Self::scalar(facade, scalar),
            DataKind::Vector(scalar, length) => {
                converting(Self::scalar(facade, scalar).repeated(length.into()).tokens, scalar.size())
            }
            DataKind::Matrix { scalar, rows, columns, row_major, stride, .. } => {
                let (component, size) = (Self::scalar(facade, scalar).tokens, scalar.size());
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
            _ => Self::scalar(facade, Scalar::U64),
        }
    }

    pub fn scalar(facade: &Facade, scalar: Scalar) -> Self {
        let (tokens, parameter) = match scalar {
            Scalar::Bool => (quote!(#facade::Bool), Some(quote!(bool))),
            Scalar::F16 => (quote!(#facade::F16), Some(quote!(f32))),
            other => (format!("{other:?}").to_lowercase().parse().expect("the name of a primitive"), None),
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

/// An array of integers with this size and alignment, which is the storage of an `Array` or a `Padded`.
fn storage_array(size: u32, alignment: u32) -> TokenStream {
    let (word, count) = (ident(&format!("u{}", alignment * 8)), number(size / alignment));
    quote!([#word; #count])
}

pub(super) struct Field<'a> {
    pub name: &'a str,
    pub documentation: TokenStream,
    pub offset: u32,
    pub ty: RustType,
    pub bit_fields: &'a [BitField],
}

/// A struct to generate.
pub(super) struct Definition<'a> {
    pub name: Ident,
    pub documentation: TokenStream,
    pub size: u32,
    pub fields: Vec<Field<'a>>,
}

impl Definition<'_> {
    fn natural_alignment(&self) -> u32 {
        self.fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1)
    }

    /// The struct's alignment in Rust. Direct3D lets a size be no multiple of the natural alignment, and such a struct
    /// must be packed.
    pub fn alignment(&self) -> u32 {
        self.natural_alignment().min(1 << self.size.trailing_zeros().min(3))
    }

    pub fn items(&self, facade: &Facade) -> TokenStream {
        let mut namespace = Namespace::default();
        let names: Vec<_> = self.fields.iter().map(|field| namespace.claim(field.name)).collect();
        let Self { name, documentation, .. } = self;
        let is_packed = self.alignment() < self.natural_alignment();
        let packed = is_packed.then(|| number(self.alignment())).map(|alignment| quote!(, packed(#alignment)));
        let declarations = self.declarations(facade, &names, &mut namespace);
        let (size, offsets) = (number(self.size), self.fields.iter().map(|field| number(field.offset)));
        let (methods, traits) = (self.methods(facade, &names), self.traits(facade, &names, is_packed));
        quote! {
            #documentation
            #[repr(C #packed)]
            pub struct #name { #declarations }

            const _: () = #facade::assert_layout::<#name>(#size, &[#(::core::mem::offset_of!(#name, #names), #offsets),*]);
            #traits
            impl #name { #methods }
        }
    }

    /// Writes the trait impls by hand. Derives would cost rustc more after every edit, and a derived `Debug` would show
    /// the padding.
    fn traits(&self, facade: &Facade, names: &[Ident], is_packed: bool) -> TokenStream {
        let (name, title) = (&self.name, self.name.to_string());
        let labels = self.fields.iter().map(|field| field.name);
        let read = |object: TokenStream| -> Vec<_> {
            names.iter().map(|name| if is_packed { quote!({ #object.#name }) } else { quote!(#object.#name) }).collect()
        };
        let (ours, theirs) = (read(quote!(self)), read(quote!(other)));
        let other = if names.is_empty() { quote!(_) } else { quote!(other) };
        quote! {
            unsafe impl #facade::Zeroable for #name {}
            unsafe impl #facade::Pod for #name {}
            impl ::core::marker::Copy for #name {}

            impl ::core::clone::Clone for #name {
                #[inline]
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl ::core::default::Default for #name {
                fn default() -> Self {
                    #facade::zeroed()
                }
            }

            impl ::core::cmp::PartialEq for #name {
                fn eq(&self, #other: &Self) -> bool {
                    #facade::all(&[#(#ours == #theirs),*])
                }
            }

            impl ::core::fmt::Debug for #name {
                fn fmt(&self, f: &mut #facade::Formatter<'_>) -> #facade::Formatted {
                    #facade::debug(f, #title, &[#(#labels),*], &[#(&#ours),*])
                }
            }
        }
    }

    /// The fields in the order of their offsets, with padding in the gaps.
    fn declarations(&self, facade: &Facade, names: &[Ident], namespace: &mut Namespace) -> TokenStream {
        let mut fields: Vec<_> = self.fields.iter().zip(names).collect();
        fields.sort_by_key(|(field, _)| field.offset);
        let (mut tokens, mut end) = (TokenStream::new(), 0);
        let mut padding = |from: u32, to: u32| {
            let (name, bytes) =
                (namespace.claim(&format!("_pad{from}")), number(to.checked_sub(from).filter(|&bytes| bytes > 0)?));
            Some(quote!(#[doc(hidden)] pub #name: #facade::Padding<#bytes>,))
        };
        for (Field { documentation, offset, ty, .. }, name) in fields {
            let (padding, tokens_of_type) = (padding(end, *offset), &ty.tokens);
            tokens.extend(quote!(#padding #documentation pub #name: #tokens_of_type,));
            end = end.max(offset + ty.size);
        }
        tokens.extend(padding(end, self.size));
        tokens
    }

    /// The constructor `new`, and a getter and a setter for each bit-field.
    fn methods(&self, facade: &Facade, names: &[Ident]) -> TokenStream {
        // Parameters are in lower case, so that none can be mistaken for a pattern that names a constant.
        let (mut locals, mut methods) = (Namespace::with(&["this"]), Namespace::with(&["new"]));
        let (mut parameters, mut assignments, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        for (field, name) in self.fields.iter().zip(names) {
            let ty = field.ty.parameter.as_ref().unwrap_or(&field.ty.tokens);
            for part in field.bit_fields {
                let (local, setter) =
                    (locals.claim(&snake_case(&part.name)), methods.claim(&format!("set_{}", part.name)));
                accessors.push(bit_accessors(name, &field.ty, part, &methods.claim(&part.name), &setter));
                parameters.push(quote!(#local: #ty));
                assignments.push(quote!(this.#setter(#local);));
            }
            if field.bit_fields.is_empty() {
                let local = locals.claim(&snake_case(field.name));
                parameters.push(quote!(#local: #ty));
                let value = if field.ty.parameter.is_some() { quote!(#local.into()) } else { quote!(#local) };
                assignments.push(quote!(this.#name = #value;));
            }
        }
        let mutable = (!assignments.is_empty()).then(|| quote!(mut));
        quote! {
            /// Takes the fields in the order of their declarations.
            pub fn new(#(#parameters),*) -> Self {
                let #mutable this: Self = #facade::zeroed();
                #(#assignments)*
                this
            }

            #(#accessors)*
        }
    }
}

fn bit_accessors(word: &Ident, ty: &RustType, part: &BitField, getter: &Ident, setter: &Ident) -> TokenStream {
    let (bits, ty, width) = (ty.size * 8, &ty.tokens, u32::from(part.width));
    let above = bits - width - u32::from(part.offset);
    let mask = u64::MAX >> (64 - width) << part.offset;
    let [above, unused, offset] = [above, bits - width, part.offset.into()].map(number);
    let (get, set) = (
        format!("The {width}-bit field `{}`.", part.name),
        format!("Sets `{}` to the low bits of `value`.", part.name),
    );
    quote! {
        #[doc = #get]
        pub const fn #getter(&self) -> #ty {
            self.#word << #above >> #unused
        }

        #[doc = #set]
        pub const fn #setter(&mut self, value: #ty) {
            self.#word = self.#word & !(#mask as #ty) | value << #offset & #mask as #ty;
        }
    }
}

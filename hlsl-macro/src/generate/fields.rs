//! Generates a `#[repr(C)]` struct whose fields lie at given offsets.
//!
//! Every byte of such a struct belongs to a field or to explicit padding, which is what makes it `Pod`. A constant
//! assertion beside it checks its size and offsets against the shader's.

use hlsl_core::reflect::BitField;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Namespace, snake_case};
use super::types::{Parameter, RustType};
use super::{Facade, number};

pub(super) struct Field<'a> {
    pub name: &'a str,
    pub documentation: TokenStream,
    pub offset: u32,
    pub ty: RustType,
    pub bit_fields: &'a [BitField],
    pub pointer: Option<Pointer>,
}

/// What a field of addresses points to.
pub(super) struct Pointer {
    pub pointee: TokenStream,
    /// How many array dimensions the field has.
    pub dimensions: usize,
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

    /// `values` are the names of the constants beside it.
    pub fn items(&self, facade: &Facade, values: &Namespace) -> TokenStream {
        let mut namespace = Namespace::default();
        let names: Vec<_> = self.fields.iter().map(|field| namespace.claim(field.name)).collect();
        let Self { name, documentation, .. } = self;
        let is_packed = self.alignment() < self.natural_alignment();
        let packed = is_packed.then(|| number(self.alignment())).map(|alignment| quote!(, packed(#alignment)));
        let declarations = self.declarations(facade, &names, &mut namespace);
        let (size, offsets) = (number(self.size), self.fields.iter().map(|field| number(field.offset)));
        let (methods, traits) =
            (self.methods(facade, &names, values, is_packed), self.traits(facade, &names, is_packed));
        let derives = facade.derives(&[]);
        quote! {
            #documentation
            #derives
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
        let skip = facade.derives_serde().then(|| quote!(#[serde(skip)]));
        let mut padding = |from: u32, to: u32| {
            let (name, bytes) =
                (namespace.claim(&format!("_pad{from}")), number(to.checked_sub(from).filter(|&bytes| bytes > 0)?));
            Some(quote!(#[doc(hidden)] #skip pub #name: #facade::Padding<#bytes>,))
        };
        for (Field { documentation, offset, ty, .. }, name) in fields {
            let (padding, tokens_of_type) = (padding(end, *offset), &ty.tokens);
            tokens.extend(quote!(#padding #documentation pub #name: #tokens_of_type,));
            end = end.max(offset + ty.size);
        }
        tokens.extend(padding(end, self.size));
        tokens
    }

    /// The constructor `new`, and a getter and a setter for each bit-field and each address.
    fn methods(&self, facade: &Facade, names: &[Ident], values: &Namespace, is_packed: bool) -> TokenStream {
        // A parameter must not have the name of a constant, or it would be a pattern.
        let (mut locals, mut methods) = (Namespace::with(&["this"]), Namespace::with(&["new"]));
        let (mut parameters, mut assignments, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_const = true;
        for (field, name) in self.fields.iter().zip(names) {
            for part in field.bit_fields {
                let (local, ty) = (locals.claim_beside(&snake_case(&part.name), values), &field.ty.tokens);
                let setter = methods.claim(&format!("set_{}", part.name));
                accessors.push(bit_accessors(name, &field.ty, part, &methods.claim(&part.name), &setter));
                parameters.push(quote!(#local: #ty));
                assignments.push(quote!(this.#setter(#local);));
            }
            if field.bit_fields.is_empty() {
                let local = locals.claim_beside(&snake_case(field.name), values);
                let [ty, value] = field.ty.parameter.convert(facade, &field.ty.tokens, &local);
                is_const &= matches!(field.ty.parameter, Parameter::Same | Parameter::Bool);
                parameters.push(quote!(#local: #ty));
                assignments.push(quote!(this.#name = #value;));
            }
        }
        for (field, name) in self.fields.iter().zip(names) {
            let Some(Pointer { pointee, dimensions }) = &field.pointer else { continue };
            let [getter, setter] = ["", "set_"].map(|verb| methods.claim(&format!("{verb}{}_address", field.name)));
            let mut locals = Namespace::default();
            let indices: Vec<_> = (0..*dimensions).map(|_| locals.claim_beside("index", values)).collect();
            let (ty, place) = (quote!(#facade::DeviceAddress<#pointee>), quote!(#([#indices])*));
            // No field of a packed struct can be borrowed, as indexing would, so it is copied out and back.
            let (get, set) = match is_packed {
                true => (
                    quote!(({ self.#name }) #place),
                    quote!(let mut whole = self.#name; whole #place = new_value.get(); self.#name = whole;),
                ),
                false => (quote!(self.#name #place), quote!(self.#name #place = new_value.get();)),
            };
            let docs =
                [format!("`{}`, with the type that it points to.", field.name), format!("Sets `{}`.", field.name)];
            let [get_docs, set_docs] = docs.map(|text| quote!(#[doc = #text]));
            accessors.push(quote! {
                #get_docs pub fn #getter(&self #(, #indices: usize)*) -> #ty { #facade::DeviceAddress::new(#get) }
                #set_docs pub fn #setter(&mut self #(, #indices: usize)*, new_value: #ty) { #set }
            });
        }
        let (mutable, constness) = ((!assignments.is_empty()).then(|| quote!(mut)), is_const.then(|| quote!(const)));
        quote! {
            /// Takes the fields in the order of their declarations.
            pub #constness fn new(#(#parameters),*) -> Self {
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
        format!("Sets `{}` to the low bits of `new_value`.", part.name),
    );
    quote! {
        #[doc = #get]
        pub const fn #getter(&self) -> #ty {
            self.#word << #above >> #unused
        }

        #[doc = #set]
        pub const fn #setter(&mut self, new_value: #ty) {
            self.#word = self.#word & !(#mask as #ty) | new_value << #offset & #mask as #ty;
        }
    }
}

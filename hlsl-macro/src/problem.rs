//! Collects errors and warnings, and turns them into tokens that make rustc report each at its place.
//!
//! An error becomes a `compile_error!`, and a warning the use of a deprecated constant. Both work on stable Rust.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// A range of tokens. Stable Rust cannot join two spans, so both ends are kept.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub first: Span,
    pub last: Span,
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self { first: span, last: span }
    }
}

#[derive(Default)]
pub(crate) struct Problems {
    errors: Vec<(Place, String)>,
    warnings: Vec<(Place, String)>,
    /// If this is a list, a name that the shader lacks goes into it and is no error. That is for a folder's shaders.
    pub absent: Option<Vec<String>>,
}

impl Problems {
    pub fn error(&mut self, place: impl Into<Place>, message: impl Into<String>) {
        self.errors.push((place.into(), message.into()));
    }

    pub fn warn(&mut self, place: Place, message: String) {
        self.warnings.push((place, message));
    }

    /// Reports that `typed` is not a known `what`. The help suggests the nearest of `known`, or else lists them all.
    pub fn unknown(&mut self, place: impl Into<Place>, what: &str, typed: &str, known: &[&str]) {
        let help = match hlsl_core::closest(typed, &mut known.iter().copied()) {
            Some(name) => format!("\nhelp: did you mean `{name}`?"),
            None if known.is_empty() => String::new(),
            None => format!("\nhelp: expected one of `{}`", known.join("`, `")),
        };
        self.error(place, format!("unknown {what} `{typed}`{help}"));
    }

    /// Like [`Self::unknown`], for a name that should be one of the shader's.
    pub fn absent(&mut self, place: impl Into<Place>, what: &str, typed: &str, known: &[&str]) {
        match &mut self.absent {
            Some(absent) => absent.push(typed.into()),
            None => self.unknown(place, what, typed, known),
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }
}

impl ToTokens for Problems {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for (Place { first, last }, message) in &self.errors {
            // rustc underlines from the macro's name to the end of its arguments. A path of `::core` would not
            // resolve with the span of a 2015 crate's token, so the name stands alone.
            tokens.extend(quote_spanned!(*first=> compile_error!));
            tokens.extend(quote_spanned!(*last=> { #message }));
        }
        for (place, message) in &self.warnings {
            // Stable Rust's only way to warn from a macro is to use something deprecated.
            let name = quote_spanned!(place.first=> HLSL);
            tokens.extend(quote! {
                const _: () = {
                    #[deprecated(note = #message)]
                    const #name: () = ();
                    #name
                };
            });
        }
    }
}

//! The macro behind the `hlsl-rs` crate: the tokens of a call go in, and Rust items or messages come out.
//!
//! `arguments` parses the call, `job` runs `hlsl-core` or finds the result in `cache`, and `generate` writes the items.
//! A mistake never panics: it becomes a `compile_error!` beside an expansion that still has the right shape.
//!
//! The modules import one way, in this order: `problem`, `project`, `inline`, `arguments`, `message`, `cache`,
//! `generate`, `folder`, `job`, `expand`.

#![forbid(unsafe_code)]

mod arguments;
mod cache;
mod expand;
mod folder;
mod generate;
mod inline;
mod job;
mod message;
mod problem;
mod project;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::Arguments;
use crate::expand::Call;
use crate::generate::Facade;
use crate::problem::Problems;

/// Use `hlsl::hlsl!`, which calls this with the path of its own crate in front.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let call_text = input.to_string();
    let mut input = TokenStream::from(input).into_iter();
    let facade = input.next();
    let mut problems = Problems::default();
    let arguments = Arguments::parse(input.collect(), &mut problems);
    Call { facade: Facade::new(quote!(#facade::__private)), arguments: &arguments, text: &call_text }
        .expand(problems)
        .into()
}

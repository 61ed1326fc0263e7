//! The macro behind the `hlsl-rs` crate: the tokens of a call go in, and Rust items or messages come out.
//!
//! `arguments` parses the call, `job` finds the result in `cache` or has a `task` run `hlsl-core`, and `generate`
//! writes the items. A mistake never panics: it becomes a `compile_error!` beside an expansion that still has the
//! right shape.
//!
//! The modules import one way, in this order: `problem`, `project`, `inline`, `arguments`, `message`, `cache`,
//! `generate`, `watch`, `folder`, `task`, `job`, `expand`.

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
mod task;
mod watch;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::Arguments;
use crate::expand::Call;
use crate::problem::Problems;

/// Use `hlsl::hlsl!`, which calls this with the path of its own crate in front.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let call_text = input.to_string();
    let mut input = TokenStream::from(input).into_iter();
    let facade = input.next();
    let mut problems = Problems::default();
    let arguments = Arguments::parse(input.collect(), &mut problems);
    Call { facade: quote!(#facade::__private), arguments: &arguments, text: &call_text }.expand(problems).into()
}

//! The macro behind the `hlsl-rs` crate: the tokens of a call go in, and Rust items or messages come out.
//!
//! `arguments` parses the call, `job` runs `hlsl-core` or finds the result in `cache`, and `generate` writes the items.
//! A mistake never panics: it becomes a `compile_error!` beside an expansion that still has the right shape.
//!
//! The modules import one way, in this order: `problem`, `project`, `inline`, `arguments`, `message`, `cache`,
//! `generate`, `job`.

#![forbid(unsafe_code)]

mod arguments;
mod cache;
mod generate;
mod inline;
mod job;
mod message;
mod problem;
mod project;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::Arguments;
use crate::generate::Facade;
use crate::job::Job;
use crate::problem::Problems;

/// Use `hlsl::hlsl!`, which calls this with the path of its own crate in front.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let call_text = input.to_string();
    let mut input = TokenStream::from(input).into_iter();
    let facade = input.next();
    let facade = Facade(quote!(#facade::__private));
    let mut problems = Problems::default();
    let arguments = Arguments::parse(input.collect(), &mut problems);
    let mut job = Job::new(&arguments, &mut problems);
    let result = job.as_mut().and_then(|job| job.run(&call_text, &mut problems));
    let dependencies = job.map(|job| job.dependencies());
    let expansion = match &arguments.module {
        // An error inside the module keeps rustc from reporting each use of the items that it lacks.
        Some(module) => {
            let items = result.map(|text| generate::from_text(&facade, &String::from_utf8_lossy(&text), &arguments));
            generate::module(module, quote!(#problems #dependencies #items))
        }
        None => {
            let words = facade.bytes_as_words(&result.unwrap_or_default());
            quote!({
                #problems
                #dependencies
                const WORDS: &[::core::primitive::u32] = &#words;
                WORDS
            })
        }
    };
    expansion.into()
}

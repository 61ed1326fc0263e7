//! The macro behind the `hlsl-rs` crate: arguments in, `hlsl-core` in the middle, Rust items and messages out.

#![forbid(unsafe_code)]

mod arguments;
mod generate;
mod inline;
mod job;
mod problem;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::Arguments;
use crate::generate::Facade;
use crate::job::Job;
use crate::problem::Problems;

/// Use `hlsl::hlsl!`, which calls this with the path of its own crate in front.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut input = TokenStream::from(input).into_iter();
    let facade = Facade(input.next().into_iter().collect());
    let mut problems = Problems::default();
    let arguments = Arguments::parse(input.collect(), &mut problems);
    let mut job = Job::new(&arguments, &mut problems);
    let expansion = match &arguments.module {
        Some(module) => {
            let pipeline = job.as_mut().and_then(|job| job.pipeline(&mut problems));
            let items = pipeline.zip(job.as_ref()).map(|(it, job)| generate::items(&facade, &it, job, &mut problems));
            // An error inside the module keeps rustc from reporting each use of the items that it lacks.
            let (items, dependencies) = (items.filter(|_| !problems.has_errors()), job.map(|job| job.dependencies()));
            generate::module(module, quote!(#problems #dependencies #items))
        }
        None => {
            let words = job.as_mut().and_then(|job| job.words(&mut problems)).unwrap_or_default();
            let (words, dependencies) = (facade.words(&words), job.map(|job| job.dependencies()));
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

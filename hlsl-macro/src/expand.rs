//! Turns parsed arguments into the macro's whole expansion: an expression, a module, or a tree of modules.
//!
//! Each module holds its own errors. That keeps rustc from reporting every use of the items that it then lacks, and
//! leaves the other modules of a folder whole.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::{Arguments, File, Input, Module, Spanned};
use crate::folder::{self, Tree};
use crate::generate::{self, Facade};
use crate::job::{Job, Product};
use crate::problem::Problems;
use crate::project;

/// One call of the macro.
pub(crate) struct Call<'a> {
    pub facade: Facade,
    pub arguments: &'a Arguments,
    /// The text of all its tokens.
    pub text: &'a str,
}

/// What the shaders of a folder have in common.
#[derive(Default)]
struct Outcome {
    has_failed: bool,
    /// The names in the arguments that no shader so far has had. It is `None` before the first shader.
    absent: Option<BTreeSet<String>>,
}

impl Call<'_> {
    pub fn expand(&self, mut problems: Problems) -> TokenStream {
        match (&self.arguments.module, &self.arguments.input) {
            (Some(module), Some(Input::Folder(path))) if !problems.has_errors() => {
                let tree = Tree::new(&project::root(), path, &self.arguments.excluded, &mut problems);
                let mut outcome = Outcome::default();
                let modules = self.tree(&tree, path, 1, &mut outcome);
                self.check_folder(outcome, path, &mut problems);
                generate::module(module, quote!(#problems #modules))
            }
            (Some(module), _) => {
                let (product, dependencies) = self.run(self.arguments, &mut problems);
                let items = product.map(|it| generate::from_text(&self.facade, &it.text(), self.arguments, 0));
                generate::module(module, quote!(#problems #dependencies #items))
            }
            (None, _) => {
                let (product, dependencies) = self.run(self.arguments, &mut problems);
                let product = product.unwrap_or_default();
                if self.arguments.is_wgsl() {
                    let text = product.text();
                    return quote!({ #problems #dependencies #text });
                }
                let words = self.facade.bytes_as_words(&product.bytes);
                quote!({
                    #problems
                    #dependencies
                    const WORDS: &[::core::primitive::u32] = &#words;
                    WORDS
                })
            }
        }
    }

    /// Compiles, and also returns the items that tell Cargo what to watch.
    fn run(&self, arguments: &Arguments, problems: &mut Problems) -> (Option<Product>, Option<TokenStream>) {
        let mut job = Job::new(arguments, problems);
        let product = job.as_mut().and_then(|job| job.run(self.text, problems));
        (product, job.map(|job| job.dependencies()))
    }

    /// The modules of one folder. They lie `depth` below the module of the call.
    fn tree(&self, tree: &Tree, root: &Spanned<String>, depth: usize, outcome: &mut Outcome) -> TokenStream {
        let mut tokens = TokenStream::new();
        for (name, below) in &tree.folders {
            let modules = self.tree(below, root, depth + 1, outcome);
            tokens.extend(quote!(#[doc = "A folder of shaders."] pub mod #name { #modules }));
        }
        for shader in &tree.shaders {
            tokens.extend(self.shader(shader, root, depth, outcome));
        }
        tokens
    }

    fn shader(
        &self,
        shader: &folder::Shader,
        root: &Spanned<String>,
        depth: usize,
        outcome: &mut Outcome,
    ) -> TokenStream {
        let path = |path: &String| Spanned { value: path.clone(), span: root.span };
        let input = match &shader.paths[..] {
            [only] => Input::File(path(only)),
            several => Input::Files(several.iter().map(|it| File { label: None, path: path(it) }).collect()),
        };
        let arguments = Arguments { input: Some(input), is_in_folder: true, ..self.arguments.clone() };
        let mut problems = Problems::default();
        let (product, dependencies) = self.run(&arguments, &mut problems);
        outcome.has_failed |= product.is_none();
        if let Some(product) = &product {
            // A header gives no text, but it is watched, since it may become a shader.
            if product.bytes.is_empty() {
                return quote!(#dependencies);
            }
            let absent = outcome.absent.get_or_insert_with(|| product.absent.iter().cloned().collect());
            absent.retain(|name| product.absent.contains(name));
        }
        let items = product.map(|it| generate::from_text(&self.facade, &it.text(), &arguments, depth));
        generate::module(
            &Module { head: quote!(pub mod), name: shader.name.clone() },
            quote!(#problems #dependencies #items),
        )
    }

    /// An argument may name what only some of the shaders have, but not what none has.
    fn check_folder(&self, outcome: Outcome, path: &Spanned<String>, problems: &mut Problems) {
        match outcome.absent {
            _ if outcome.has_failed || problems.has_errors() => {}
            None => problems.error(path.span, format!("there is no shader in `{}`", path.value)),
            Some(absent) => {
                for name in self.arguments.names_in_shader().filter(|name| absent.contains(&name.value)) {
                    problems.error(name.span, format!("no shader in `{}` has `{}`", path.value, name.value));
                }
            }
        }
    }
}

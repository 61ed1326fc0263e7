//! Turns parsed arguments into the macro's whole expansion: an expression, a module, or a tree of modules.
//!
//! Each module holds its own errors. That keeps rustc from reporting every use of the items that it then lacks, and
//! leaves the other modules of a folder whole.

use std::collections::BTreeSet;
use std::path::PathBuf;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::arguments::{Arguments, File, Input, Module, Spanned};
use crate::folder::{self, Tree};
use crate::generate::SameTypes;
use crate::job::{self, Report};
use crate::problem::Problems;
use crate::{generate, project, watch};

/// One call of the macro.
pub(crate) struct Call<'a> {
    /// The path of `hlsl::__private`, under whatever name the user's crate knows it.
    pub facade: TokenStream,
    pub arguments: &'a Arguments,
    /// The text of all its tokens.
    pub text: &'a str,
}

/// The shaders of a folder, while their modules are put together.
struct Shaders {
    /// One for each shader, in the order of [`Tree::all_shaders`].
    reports: std::vec::IntoIter<Report>,
    files: Vec<PathBuf>,
    types: SameTypes,
    has_failed: bool,
    /// The names in the arguments that no shader so far has had. It is `None` before the first shader.
    absent: Option<BTreeSet<String>>,
}

impl Call<'_> {
    pub fn expand(&self, problems: Problems) -> TokenStream {
        let Self { facade, arguments, text } = self;
        if let (Some(module), Some(Input::Folder(path))) = (&arguments.module, &arguments.input)
            && !problems.has_errors()
        {
            return self.folder(module, path, problems);
        }
        let Report { product, files, problems } = job::run(arguments, text, problems);
        let watched = watch::item(&files, &arguments.variables);
        if let Some(module) = &arguments.module {
            let module = self.module(module, product.as_ref().map(|it| it.text()).as_deref(), &problems, 0);
            return quote!(#watched #module);
        }
        let product = product.unwrap_or_default();
        if arguments.is_wgsl() {
            let text = product.text();
            return quote!({ #problems #watched #text });
        }
        let (bytes, length) =
            (Literal::byte_string(&product.bytes), Literal::usize_unsuffixed(product.bytes.len() / 4));
        quote!({
            #problems
            #watched
            const WORDS: &[::core::primitive::u32] = &#facade::words::<#length>(#bytes);
            WORDS
        })
    }

    /// The module of one shader, which lies `depth` below that of the call.
    fn module(&self, module: &Module, text: Option<&str>, problems: &Problems, depth: usize) -> TokenStream {
        let items = text.map(|text| generate::from_text(&self.facade, text, self.arguments, depth));
        generate::module(module, quote!(#problems #items))
    }

    fn folder(&self, module: &Module, path: &Spanned<String>, mut problems: Problems) -> TokenStream {
        let tree = Tree::new(&project::root(), path, &self.arguments.excluded, &mut problems);
        let each: Vec<_> = tree.all_shaders().into_iter().map(|shader| self.arguments_of(shader, path)).collect();
        let reports = job::run_all(&each, self.text).into_iter();
        let mut shaders =
            Shaders { reports, files: Vec::new(), types: SameTypes::default(), has_failed: false, absent: None };
        let modules = self.tree(&tree, &[], &mut shaders);
        let watched = watch::item(&shaders.files, &self.arguments.variables);
        self.check_folder(shaders, path, &mut problems);
        let module = generate::module(module, quote!(#problems #modules));
        quote!(#watched #module)
    }

    /// The arguments of a call for one of the shaders under `root`.
    fn arguments_of(&self, shader: &folder::Shader, root: &Spanned<String>) -> Arguments {
        let path = |path: &String| Spanned { value: path.clone(), span: root.span };
        let input = match &shader.paths[..] {
            [only] => Input::File(path(only)),
            several => Input::Files(several.iter().map(|it| File { label: None, path: path(it) }).collect()),
        };
        Arguments { input: Some(input), is_in_folder: true, ..self.arguments.clone() }
    }

    /// The modules of one folder. `path` leads to it from the module of the call.
    fn tree(&self, tree: &Tree, path: &[&str], shaders: &mut Shaders) -> TokenStream {
        let mut tokens = TokenStream::new();
        for (name, below) in &tree.folders {
            let (name, modules) = (generate::ident(name), self.tree(below, &[path, &[name]].concat(), shaders));
            tokens.extend(quote!(#[doc = "A folder of shaders."] pub mod #name { #modules }));
        }
        for shader in &tree.shaders {
            let Report { product, files, problems } = shaders.reports.next().expect("each shader has a report");
            shaders.files.extend(files);
            match &product {
                None => shaders.has_failed = true,
                // A header gives no text, but it is watched, since it may become a shader.
                Some(product) if product.bytes.is_empty() => continue,
                Some(product) => {
                    let absent = shaders.absent.get_or_insert_with(|| product.absent.iter().cloned().collect());
                    absent.retain(|name| product.absent.contains(name));
                }
            }
            let module = Module { head: quote!(pub mod), name: generate::ident(&shader.name) };
            let text = product.map(|it| shaders.types.resolve(&it.text(), &[path, &[&shader.name]].concat()));
            tokens.extend(Some(self.module(&module, text.as_deref(), &problems, path.len() + 1)));
        }
        tokens
    }

    /// An argument may name what only some of the shaders have, but not what none has.
    fn check_folder(&self, shaders: Shaders, path: &Spanned<String>, problems: &mut Problems) {
        match shaders.absent {
            _ if shaders.has_failed || problems.has_errors() => {}
            None => problems.error(path.span, format!("there is no shader in `{}`", path.value)),
            Some(absent) => {
                for name in self.arguments.names_in_shader().filter(|name| absent.contains(&name.value)) {
                    problems.error(name.span, format!("no shader in `{}` has `{}`", path.value, name.value));
                }
            }
        }
    }
}

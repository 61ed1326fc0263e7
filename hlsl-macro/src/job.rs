//! Runs the compiler for one call of the macro, and places what it says.

use std::path::{Path, PathBuf};

use hlsl_core::{Compiler, Diagnostic, Folder, Options, Output, Pipeline, Severity, Source};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::arguments::{Arguments, Input, Spanned};
use crate::inline::Inline;
use crate::problem::{Place, Problems};

/// The name of inline HLSL in messages. It has no folder, so includes are sought from the crate's.
const INLINE_NAME: &str = "<inline HLSL>";

/// Each variant is compiled on every build, so more than this is taken for a mistake.
const MOST_VARIANTS: usize = 1024;

pub(crate) struct Job<'a> {
    pub arguments: &'a Arguments,
    /// The folder of the crate's `Cargo.toml`.
    pub root: PathBuf,
    /// The `-D` flags of each variant, with the last permutation changing fastest.
    pub variants: Vec<Vec<String>>,
    /// Each with the place that stands for it in the Rust file.
    sources: Vec<(Source, Span)>,
    inline: Option<Inline>,
    files_read: Vec<PathBuf>,
}

impl<'a> Job<'a> {
    pub fn new(arguments: &'a Arguments, problems: &mut Problems) -> Option<Self> {
        let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        let variants = variants(arguments, problems);
        let mut job = Self { arguments, root, variants, sources: Vec::new(), inline: None, files_read: Vec::new() };
        match arguments.input.as_ref()? {
            Input::File(path) => job.add_file(path, Source::file(&path.value), problems),
            Input::Header(path) => job.add_file(path, Source::file(&path.value).header(), problems),
            Input::Files(paths) => {
                paths.iter().for_each(|path| job.add_file(path, Source::file(&path.value), problems))
            }
            Input::Text(text) => job.add(Source::text(INLINE_NAME, &text.value), text.span),
            Input::Tokens(body) => {
                let file = calling_file(body.span());
                let file = file.as_ref().map(|file| file.strip_prefix(&job.root).unwrap_or(file).to_string_lossy());
                let inline = Inline::new(body, file.as_deref());
                job.add(Source::text(INLINE_NAME, &inline.text), body.span());
                job.inline = Some(inline);
            }
        }
        (!problems.has_errors()).then_some(job)
    }

    fn add_file(&mut self, path: &Spanned<String>, source: Source, problems: &mut Problems) {
        if !self.root.join(&path.value).exists()
            && let Some(beside) = calling_file(path.span).map(|file| file.with_file_name(&path.value))
            && beside.exists()
        {
            let meant = beside.strip_prefix(&self.root).unwrap_or(&beside).to_string_lossy().replace('\\', "/");
            let help =
                format!("help: it lies beside this Rust file, but paths start at `Cargo.toml`: write \"{meant}\"");
            problems.error(path.span, format!("there is no file `{}`\n{help}", path.value));
        }
        self.add(source, path.span);
    }

    fn add(&mut self, source: Source, span: Span) {
        let source = self.arguments.entries.iter().fold(source, |source, (stage, name)| source.entry(*stage, name));
        self.sources.push((source, span));
    }

    pub fn words(&mut self, problems: &mut Problems) -> Option<Vec<u32>> {
        let (options, files) = (self.options(&[], problems)?, Folder::new(&self.root));
        let output = Compiler::new(&options).files(&files).compile(&self.sources[0].0);
        Some(self.report(output, problems)?.words)
    }

    pub fn pipeline(&mut self, problems: &mut Problems) -> Option<Pipeline> {
        let variants =
            self.variants.iter().map(|defines| self.options(defines, problems)).collect::<Option<Vec<_>>>()?;
        let sources: Vec<_> = self.sources.iter().map(|(source, _)| source.clone()).collect();
        let files = Folder::new(&self.root);
        let output = Compiler::new(&variants[0]).files(&files).permutations(&sources, &variants);
        self.report(output, problems)
    }

    fn options(&self, defines: &[String], problems: &mut Problems) -> Option<Options> {
        let mut options = Options::new();
        if let Err(error) = options.flags(self.arguments.flags.iter().chain(defines)) {
            problems.error(Span::call_site(), error.to_string());
            return None;
        }
        if let Some(stage) = self.arguments.stage {
            options.stage(stage);
        }
        options.keep_unused(self.arguments.keep_unused);
        Some(options)
    }

    fn report<T>(&mut self, output: Output<T>, problems: &mut Problems) -> Option<T> {
        self.files_read = output.files;
        // rustc, which sees the lines, will report what is really wrong.
        if self.inline.as_ref().is_some_and(|inline| inline.is_guessed) {
            return output.value;
        }
        for diagnostic in &output.diagnostics {
            let (place, message) = self.place(diagnostic);
            match diagnostic.severity {
                Severity::Warning => problems.warn(place, message),
                _ => problems.error(place, message),
            }
        }
        output.value
    }

    /// Inline tokens are underlined by rustc. For anything else the message brings its own snippet.
    fn place(&self, diagnostic: &Diagnostic) -> (Place, String) {
        let location = diagnostic.location.as_ref();
        let own_location = location.filter(|location| location.path == Path::new(INLINE_NAME));
        if let Some(place) = own_location.and_then(|location| self.inline.as_ref()?.place(&location.bytes)) {
            return (
                place,
                [&diagnostic.message].into_iter().chain(&diagnostic.notes).cloned().collect::<Vec<_>>().join("\n"),
            );
        }
        let rendered = diagnostic.to_string();
        let names = |source: &Source| match location {
            Some(location) => location.path == source.path(),
            None => diagnostic.message.contains(&*source.path().to_string_lossy()),
        };
        let mentions = |source: &Source| rendered.contains(&*source.path().to_string_lossy());
        let find = |test: &dyn Fn(&Source) -> bool| self.sources.iter().find(|(source, _)| test(source));
        let span = find(&names).or_else(|| find(&mentions)).unwrap_or(&self.sources[0]).1;
        (span.into(), rendered.split_once(": ").map_or(rendered.as_str(), |(_, rest)| rest).trim_end().into())
    }

    /// Items that make Cargo build the crate again when a file or a variable changes.
    pub fn dependencies(&self) -> TokenStream {
        let paths = self.files_read.iter().filter_map(|path| std::path::absolute(self.root.join(path)).ok());
        let paths = paths.map(|path| path.to_string_lossy().into_owned());
        let variables = &self.arguments.variables;
        quote! {
            #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*
            #(const _: &::core::primitive::str = ::core::env!(#variables);)*
        }
    }
}

fn calling_file(span: Span) -> Option<PathBuf> {
    std::path::absolute(span.unwrap().local_file()?).ok()
}

fn variants(arguments: &Arguments, problems: &mut Problems) -> Vec<Vec<String>> {
    let mut variants = vec![Vec::new()];
    for permutation in &arguments.permutations {
        if variants.len() * permutation.values.len() > MOST_VARIANTS {
            problems.error(permutation.name.span, format!("a module may have at most {MOST_VARIANTS} variants"));
            break;
        }
        let flag = |value: &Option<String>| value.as_ref().map(|value| format!("-D{}={value}", permutation.name.value));
        let extend = |earlier: Vec<String>| {
            permutation.values.iter().map(move |value| earlier.iter().cloned().chain(flag(value)).collect())
        };
        variants = variants.into_iter().flat_map(extend).collect();
    }
    variants
}

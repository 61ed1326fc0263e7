//! Runs the compiler for one call of the macro, and places what it says.

use std::path::{Path, PathBuf};

use hlsl_core::{Compiler, Options, Output, Severity, Source};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::arguments::{Arguments, Input, Spanned};
use crate::cache::{Cache, Fields, Hit, Recorder};
use crate::generate;
use crate::inline::Inline;
use crate::message::{Message, Target};
use crate::problem::{Place, Problems};

/// The name of inline HLSL in messages. It has no folder, so includes are sought from the crate's.
const INLINE_NAME: &str = "<inline HLSL>";

/// Each variant is compiled on every build, so more than this is taken for a mistake.
const MOST_VARIANTS: usize = 1024;

pub(crate) struct Job<'a> {
    arguments: &'a Arguments,
    /// The folder of the crate's `Cargo.toml`.
    root: PathBuf,
    /// The `-D` flags of each variant, with the last permutation changing fastest.
    variants: Vec<Vec<String>>,
    sources: Vec<Source>,
    /// What stands for each source in the Rust file.
    spans: Vec<Span>,
    inline: Option<Inline>,
    files_read: Vec<PathBuf>,
}

impl<'a> Job<'a> {
    pub fn new(arguments: &'a Arguments, problems: &mut Problems) -> Option<Self> {
        let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        let variants = variants(arguments, problems);
        let mut job = Self {
            arguments,
            root,
            variants,
            sources: Vec::new(),
            spans: Vec::new(),
            inline: None,
            files_read: Vec::new(),
        };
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
        self.sources.push(source);
        self.spans.push(span);
    }

    /// The bytes of the words, or for a module the text of its items. `spelling` is the whole call.
    pub fn run(&mut self, spelling: &str, problems: &mut Problems) -> Option<Vec<u8>> {
        let cache = Cache::open(&self.key(spelling));
        if let Some(Hit { mut fields, files }) = cache.load(&self.root) {
            let product = fields.pop();
            for warning in fields.iter().filter_map(|field| Message::from_bytes(field)) {
                problems.warn(self.place(&warning.target), warning.text);
            }
            self.files_read = files;
            return product;
        }
        let (recorder, mut fields) = (Recorder::new(&self.root), Fields::new());
        let variants =
            self.variants.iter().map(|defines| self.options(defines, problems)).collect::<Option<Vec<_>>>()?;
        let compiler = Compiler::new(&variants[0]).files(&recorder);
        let product = if self.arguments.module.is_some() {
            let pipeline = self.report(compiler.permutations(&self.sources, &variants), &mut fields, problems)?;
            let call = generate::Call { arguments: self.arguments, root: &self.root, variants: &self.variants };
            generate::items(&pipeline, &call, problems).into_bytes()
        } else {
            generate::bytes_of(&self.report(compiler.compile(&self.sources[0]), &mut fields, problems)?.words)
        };
        if problems.has_errors() {
            return None;
        }
        fields.push(product);
        cache.store(recorder, &fields);
        fields.pop()
    }

    /// All but the files that the result depends on. Tokens print without their lines, so their text is added.
    fn key(&self, spelling: &str) -> String {
        let variables: Vec<_> = self.arguments.variables.iter().map(std::env::var_os).collect();
        let inline = self.inline.as_ref().map_or("", |inline| &inline.text);
        format!("{:?} {variables:?}\n{spelling}\n{inline}", self.root)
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

    /// Each warning is also added to `warnings`, for the cache.
    fn report<T>(&mut self, output: Output<T>, warnings: &mut Fields, problems: &mut Problems) -> Option<T> {
        self.files_read = output.files;
        // rustc, which sees the lines, will report what is really wrong.
        if self.inline.as_ref().is_some_and(|inline| inline.is_guessed) {
            return output.value;
        }
        for diagnostic in &output.diagnostics {
            let message = Message::new(diagnostic, &self.sources, self.inline.as_ref().map(|_| Path::new(INLINE_NAME)));
            if diagnostic.severity == Severity::Warning {
                warnings.push(message.to_bytes());
                problems.warn(self.place(&message.target), message.text);
            } else {
                problems.error(self.place(&message.target), message.text);
            }
        }
        output.value
    }

    fn place(&self, target: &Target) -> Place {
        match target {
            Target::Tokens(bytes) => {
                self.inline.as_ref().and_then(|inline| inline.place(bytes)).unwrap_or(self.spans[0].into())
            }
            Target::Source(index) => self.spans[*index].into(),
        }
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

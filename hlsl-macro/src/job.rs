//! Runs the compiler for one call of the macro, or takes the result from the cache.
//!
//! Parsed arguments go in. The module's words or the text of its items come out, and each diagnostic is attached to the
//! Rust tokens that it concerns.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hlsl_core::{Compiler, Dump, Files, Options, Output, Severity, Source};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::arguments::{Arguments, File, Input, NO_RUST_CONSTANTS, Spanned};
use crate::cache::{Cache, Hit, Payload, RecordingFiles};
use crate::inline::Inline;
use crate::message::{Message, Target};
use crate::problem::{Place, Problems};
use crate::{folder, generate, project};

/// The name of inline HLSL in messages. It has no folder, so includes are sought from the crate's.
const INLINE_NAME: &str = "<inline HLSL>";

/// Every variant is compiled whenever the shader changes, so more than this many is taken for a mistake.
const MAX_VARIANTS: usize = 1024;

/// Whether the facade can run shaders on the CPU. If not, nothing is compiled for that.
const HAS_CPU: bool = cfg!(feature = "cpu");

pub(crate) struct Job<'a> {
    arguments: &'a Arguments,
    /// The folder of the crate's `Cargo.toml`.
    root: PathBuf,
    /// The `-D` flags of each variant, with the last permutation changing fastest.
    variants: Vec<Vec<String>>,
    sources: Vec<Source>,
    /// For each source, the span of the literal or braces that give it.
    spans: Vec<Span>,
    inline: Option<Inline>,
    files_read: Vec<PathBuf>,
}

/// What a job gives.
#[derive(Default)]
pub(crate) struct Product {
    /// The SPIR-V or WGSL, or for `mod NAME` the text of its items. It is empty for a header in a folder.
    pub bytes: Vec<u8>,
    /// In a folder, the names in the arguments that this shader does not have.
    pub absent: Vec<String>,
}

impl Product {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

impl<'a> Job<'a> {
    pub fn new(arguments: &'a Arguments, problems: &mut Problems) -> Option<Self> {
        let root = project::root();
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
            Input::Files(files) => {
                for File { label, path } in files {
                    job.add_file(path, label.iter().fold(Source::file(&path.value), Source::label), problems);
                }
            }
            Input::Folder(_) => return None,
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

    /// Adds a source file. A path that was written relative to the Rust file gets an error that gives the right one.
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

    /// `call_text` is the text of the whole call.
    pub fn run(&mut self, call_text: &str, problems: &mut Problems) -> Option<Product> {
        let cache = Cache::open(&self.key(call_text));
        if let Some(Hit { mut payload, files }) = cache.load(&self.root) {
            let (bytes, absent) = (payload.pop()?, payload.pop()?);
            for warning in payload.iter().filter_map(|field| Message::from_bytes(field)) {
                problems.warn(self.place(&warning.target), warning.text);
            }
            self.files_read = files;
            return Some(Product { bytes, absent: String::from_utf8_lossy(&absent).lines().map(Into::into).collect() });
        }
        let (recorder, mut payload) = (RecordingFiles::new(&self.root), Payload::new());
        problems.absent = self.arguments.is_in_folder.then(Vec::new);
        let bytes = self.compile(&recorder, &mut payload, problems);
        self.check_named_values(&mut payload, problems);
        let (bytes, absent) = (bytes.filter(|_| !problems.has_errors())?, problems.absent.take().unwrap_or_default());
        payload.extend([absent.join("\n").into_bytes(), bytes]);
        cache.store(recorder, &payload);
        Some(Product { bytes: payload.pop()?, absent })
    }

    fn compile(&mut self, files: &dyn Files, warnings: &mut Payload, problems: &mut Problems) -> Option<Vec<u8>> {
        let variants =
            self.variants.iter().map(|defines| self.options(defines, problems)).collect::<Option<Vec<_>>>()?;
        let compiler = Compiler::new(&variants[0]).files(files);
        if self.arguments.module.is_none() {
            let shader = self.report(compiler.compile(&self.sources[0]), warnings, problems)?;
            return Some(shader.wgsl.map_or_else(|| generate::bytes_of(&shader.words), String::into_bytes));
        }
        if self.arguments.is_in_folder && self.is_header(compiler, files) {
            return Some(Vec::new());
        }
        let functions: Vec<_> =
            self.arguments.functions.iter().filter(|_| HAS_CPU).map(|it| it.request.clone()).collect();
        let pipeline =
            self.report(compiler.functions(&functions).permutations(&self.sources, &variants), warnings, problems)?;
        let call = generate::Call { arguments: self.arguments, root: &self.root, variants: &self.variants };
        Some(generate::items(&pipeline, &call, problems).into_bytes())
    }

    /// Whether the source names no stage and has no entry point, not even through an include.
    fn is_header(&mut self, compiler: Compiler, files: &dyn Files) -> bool {
        let (path, entry) = (self.sources[0].path(), self.arguments.entry.as_deref().unwrap_or("main"));
        let shows_one = |bytes: Vec<u8>| folder::has_entry_point(&String::from_utf8_lossy(&bytes), entry);
        if hlsl_core::stage_of_path(path).is_some() || files.read(path).map_or(true, shows_one) {
            return false;
        }
        let output = compiler.dump(&self.sources[0], Dump::Preprocessed);
        self.files_read = output.files;
        !output.value.is_some_and(|text| folder::has_entry_point(&text, entry))
    }

    /// Explains a define such as `N = COUNT`, where `COUNT` is a constant of Rust's and so means nothing in HLSL. That is
    /// not always an error, since `#if` takes an unknown name for 0.
    fn check_named_values(&self, warnings: &mut Payload, problems: &mut Problems) {
        if self.arguments.named_values.is_empty() || self.arguments.is_in_folder {
            return;
        }
        let mut texts: Vec<_> =
            self.files_read.iter().filter_map(|it| std::fs::read(self.root.join(it)).ok()).collect();
        texts.extend(self.inline.iter().map(|inline| inline.text.clone().into_bytes()));
        if let Some(Input::Text(text)) = &self.arguments.input {
            texts.push(text.value.clone().into_bytes());
        }
        // Dropping the zero bytes makes the names in a UTF-16 file readable.
        let text = String::from_utf8_lossy(&texts.join(&b'\n')).replace('\0', "");
        for (index, Spanned { value: name, .. }) in self.arguments.named_values.iter().enumerate() {
            let is_defined =
                |flag: &String| flag.strip_prefix("-D").is_some_and(|it| it.split('=').next() == Some(name));
            if !text.contains(name)
                && !self.arguments.flags.iter().chain(self.variants.iter().flatten()).any(is_defined)
            {
                let text = format!("the shader has no `{name}`; if that is a Rust constant, {NO_RUST_CONSTANTS}");
                let message = Message { target: Target::NamedValue(index), text };
                warnings.push(message.to_bytes());
                match problems.has_errors() {
                    true => problems.error(self.place(&message.target), message.text),
                    false => problems.warn(self.place(&message.target), message.text),
                }
            }
        }
    }

    /// Everything that the result depends on, except the files. Tokens print without their line breaks, so the inline
    /// text is added.
    fn key(&self, call_text: &str) -> String {
        let variables: Vec<_> = self.arguments.variables.iter().map(std::env::var_os).collect();
        let inline = self.inline.as_ref().map_or("", |inline| &inline.text);
        let paths: Vec<_> = self.sources.iter().map(Source::path).collect();
        format!("{:?} {HAS_CPU} {variables:?} {paths:?}\n{call_text}\n{inline}", self.root)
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
        options.keep_unused(self.arguments.keep_unused).source_map(HAS_CPU && self.arguments.module.is_some());
        Some(options)
    }

    /// Passes the diagnostics on to `problems`, and returns the value. Each warning is also added to `warnings`, for
    /// the cache.
    fn report<T>(&mut self, output: Output<T>, warnings: &mut Payload, problems: &mut Problems) -> Option<T> {
        self.files_read = output.files;
        // The line breaks were guessed, so the errors may be false. rustc sees the real lines and will report the real
        // errors.
        if self.inline.as_ref().is_some_and(|inline| inline.is_guessed) {
            return output.value;
        }
        for diagnostic in &output.diagnostics {
            let mut message =
                Message::new(diagnostic, &self.sources, self.inline.as_ref().map(|_| Path::new(INLINE_NAME)));
            if self.arguments.is_in_folder {
                message.text += &format!("\nnote: this is while compiling `{}`", self.sources[0].path().display());
            }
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
            Target::NamedValue(index) => self.arguments.named_values[*index].span.into(),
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

/// The `-D` flags for every combination of the permutations' values.
fn variants(arguments: &Arguments, problems: &mut Problems) -> Vec<Vec<String>> {
    let mut variants = vec![Vec::new()];
    for permutation in &arguments.permutations {
        if variants.len() * permutation.values.len() > MAX_VARIANTS {
            problems.error(permutation.name.span, format!("a module may have at most {MAX_VARIANTS} variants"));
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

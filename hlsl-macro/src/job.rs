//! Takes the result for one shader from the cache, or has it compiled.
//!
//! Parsed arguments go in. The module's words or the text of its items come out, and each diagnostic is attached to the
//! Rust tokens that it concerns.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hlsl_core::{Options, Output, Severity, Source};
use proc_macro2::Span;

use crate::arguments::{Arguments, File, Input, NO_RUST_CONSTANTS, Spanned};
use crate::cache::{Cache, Hit, Payload, RecordingFiles};
use crate::inline::Inline;
use crate::message::{Message, Target};
use crate::problem::{Place, Problems};
use crate::task::{self, Goal, Outcome, Task};
use crate::{generate, project};

/// The name of inline HLSL in messages. It has no folder, so includes are sought from the crate's.
const INLINE_NAME: &str = "<inline HLSL>";

/// Every variant is compiled whenever the shader changes, so more than this many is taken for a mistake.
const MAX_VARIANTS: usize = 1024;

/// Whether the facade can run shaders on the CPU. If not, nothing is compiled for that.
const HAS_CPU: bool = cfg!(feature = "cpu");

struct Job<'a> {
    arguments: &'a Arguments,
    /// The folder of the crate's `Cargo.toml`.
    root: PathBuf,
    /// The `-D` flags of each variant, with the last permutation changing fastest.
    variants: Vec<Vec<String>>,
    sources: Vec<Source>,
    /// For each source, the span of the literal or braces that give it.
    spans: Vec<Span>,
    inline: Option<Inline>,
    /// What is left to do. There is nothing after an error, or if the cache has the product.
    pending: Option<(Task, Cache)>,
    report: Report,
}

/// All that comes of a job.
pub(crate) struct Report {
    /// There is none after an error.
    pub product: Option<Product>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    pub problems: Problems,
}

/// What a job makes.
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

/// `call_text` is the text of the whole call, and `problems` are those of its arguments.
pub(crate) fn run(arguments: &Arguments, call_text: &str, problems: Problems) -> Report {
    let job = Job::new(arguments, call_text, problems);
    task::run_all(job.task().as_slice());
    job.finish()
}

/// Like [`run`], for each shader of a folder. They compile at the same time, and are reported in order.
pub(crate) fn run_all(shaders: &[Arguments], call_text: &str) -> Vec<Report> {
    let jobs: Vec<_> = shaders.iter().map(|arguments| Job::new(arguments, call_text, Problems::default())).collect();
    task::run_all(&jobs.iter().filter_map(Job::task).collect::<Vec<_>>());
    jobs.into_iter().map(Job::finish).collect()
}

impl<'a> Job<'a> {
    fn new(arguments: &'a Arguments, call_text: &str, mut problems: Problems) -> Self {
        let mut job = Self {
            arguments,
            root: project::root(),
            variants: variants(arguments, &mut problems),
            sources: Vec::new(),
            spans: Vec::new(),
            inline: None,
            pending: None,
            report: Report { product: None, files: Vec::new(), problems },
        };
        job.add_sources();
        if !job.sources.is_empty() && !job.report.problems.has_errors() {
            let cache = Cache::open(&job.key(call_text));
            job.report.product = cache.load(&job.root).and_then(|hit| job.restore(hit));
            if job.report.product.is_none() {
                job.pending = job.plan().map(|task| (task, cache));
            }
        }
        job
    }

    fn task(&self) -> Option<&Task> {
        self.pending.as_ref().map(|(task, _)| task)
    }

    fn add_sources(&mut self) {
        match &self.arguments.input {
            None | Some(Input::Folder(_)) => {}
            Some(Input::File(path)) => self.add_file(path, Source::file(&path.value)),
            Some(Input::Header(path)) => self.add_file(path, Source::file(&path.value).header()),
            Some(Input::Files(files)) => {
                for File { label, path } in files {
                    self.add_file(path, label.iter().fold(Source::file(&path.value), Source::label));
                }
            }
            Some(Input::Text(text)) => self.add(Source::text(INLINE_NAME, &text.value), text.span),
            Some(Input::Tokens(body)) => {
                let file = calling_file(body.span());
                let file = file.as_ref().map(|file| file.strip_prefix(&self.root).unwrap_or(file).to_string_lossy());
                let inline = Inline::new(body, file.as_deref());
                self.add(Source::text(INLINE_NAME, &inline.text), body.span());
                self.inline = Some(inline);
            }
        }
    }

    /// Adds a source file. A path that was written relative to the Rust file gets an error that gives the right one.
    fn add_file(&mut self, path: &Spanned<String>, source: Source) {
        if !self.root.join(&path.value).exists()
            && let Some(beside) = calling_file(path.span).map(|file| file.with_file_name(&path.value))
            && beside.exists()
        {
            let meant = beside.strip_prefix(&self.root).unwrap_or(&beside).to_string_lossy().replace('\\', "/");
            let help =
                format!("help: it lies beside this Rust file, but paths start at `Cargo.toml`: write \"{meant}\"");
            self.report.problems.error(path.span, format!("there is no file `{}`\n{help}", path.value));
        }
        self.add(source, path.span);
    }

    fn add(&mut self, source: Source, span: Span) {
        let source = self.arguments.entries.iter().fold(source, |source, (stage, name)| source.entry(*stage, name));
        self.sources.push(source);
        self.spans.push(span);
    }

    /// Undoes what [`Self::finish`] stored.
    fn restore(&mut self, Hit { mut payload, files }: Hit) -> Option<Product> {
        let (bytes, absent) = (payload.pop()?, payload.pop()?);
        for warning in payload.iter().filter_map(|field| Message::from_bytes(field)) {
            self.report.problems.warn(self.place(&warning.target), warning.text);
        }
        self.report.files = files;
        Some(Product { bytes, absent: String::from_utf8_lossy(&absent).lines().map(Into::into).collect() })
    }

    fn plan(&mut self) -> Option<Task> {
        let (arguments, mut variants) = (self.arguments, Vec::new());
        for defines in &self.variants {
            variants.push(options(arguments, defines, &mut self.report.problems)?);
        }
        let goal = match arguments.module {
            None => Goal::Code,
            Some(_) if arguments.is_in_folder => {
                Goal::ModuleOrHeader(arguments.entry.as_deref().unwrap_or("main").into())
            }
            Some(_) => {
                Goal::Module(arguments.functions.iter().filter(|_| HAS_CPU).map(|it| it.request.clone()).collect())
            }
        };
        let files = RecordingFiles::new(&self.root);
        Some(Task { sources: self.sources.clone(), variants, goal, files, outcome: OnceLock::new() })
    }

    /// Reports the outcome of its task, if it has one, and stores it.
    fn finish(mut self) -> Report {
        let Some((task, cache)) = self.pending.take() else { return self.report };
        let mut payload = Payload::new();
        self.report.problems.absent = self.arguments.is_in_folder.then(Vec::new);
        let bytes = task.outcome.into_inner().and_then(|outcome| self.bytes_of(outcome, &mut payload));
        self.check_named_values(&mut payload);
        if let Some(bytes) = bytes.filter(|_| !self.report.problems.has_errors()) {
            let absent = self.report.problems.absent.take().unwrap_or_default();
            payload.extend([absent.join("\n").into_bytes(), bytes]);
            cache.store(task.files, &payload);
            self.report.product = payload.pop().map(|bytes| Product { bytes, absent });
        }
        self.report
    }

    fn bytes_of(&mut self, outcome: Outcome, warnings: &mut Payload) -> Option<Vec<u8>> {
        match outcome {
            Outcome::Code(output) => {
                let shader = self.pass_on(*output, warnings)?;
                Some(shader.wgsl.map_or_else(|| hlsl_core::bytes_of(&shader.words), String::into_bytes))
            }
            Outcome::Module(output) => {
                let pipeline = self.pass_on(*output, warnings)?;
                let call = generate::Call { arguments: self.arguments, root: &self.root, variants: &self.variants };
                Some(generate::items(&pipeline, &call, &mut self.report.problems).into_bytes())
            }
            Outcome::Header(files) => {
                self.report.files = files;
                Some(Vec::new())
            }
        }
    }

    /// Explains a define such as `N = COUNT`, where `COUNT` is a constant of Rust's and so means nothing in HLSL. That is
    /// not always an error, since `#if` takes an unknown name for 0.
    fn check_named_values(&mut self, warnings: &mut Payload) {
        if self.arguments.named_values.is_empty() || self.arguments.is_in_folder {
            return;
        }
        let mut texts: Vec<_> =
            self.report.files.iter().filter_map(|it| std::fs::read(self.root.join(it)).ok()).collect();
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
                let (place, problems) = (self.place(&message.target), &mut self.report.problems);
                match problems.has_errors() {
                    true => problems.error(place, message.text),
                    false => problems.warn(place, message.text),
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

    /// Passes the diagnostics on to the report, and returns the value. Each warning is also added to `warnings`, for
    /// the cache.
    fn pass_on<T>(&mut self, output: Output<T>, warnings: &mut Payload) -> Option<T> {
        self.report.files = output.files;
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
                self.report.problems.warn(self.place(&message.target), message.text);
            } else {
                self.report.problems.error(self.place(&message.target), message.text);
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
}

fn options(arguments: &Arguments, defines: &[String], problems: &mut Problems) -> Option<Options> {
    let mut options = Options::new();
    if let Err(error) = options.flags(arguments.flags.iter().chain(defines)) {
        problems.error(Span::call_site(), error.to_string());
        return None;
    }
    if let Some(stage) = arguments.stage {
        options.stage(stage);
    }
    options.keep_unused(arguments.keep_unused).source_map(HAS_CPU && arguments.module.is_some());
    Some(options)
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

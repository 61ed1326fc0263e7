//! Compiles text, and checks the module or the messages.

use std::io::Write;
use std::process::{Command, Stdio};

use hlsl_core::reflect::Reflection;
use hlsl_core::{Compiler, Options, Output, Severity, Shader, Source};

/// A module that `spirv-val` has accepted.
pub struct Module {
    /// Its words.
    pub words: Vec<u32>,
}

impl Module {
    /// What `spirv-dis` prints.
    pub fn disassembly(&self) -> String {
        spirv_tool("spirv-dis", &["--no-header", "--no-indent"], &self.words).unwrap()
    }

    /// The lines of the disassembly that hold `words`, whole and in a row.
    pub fn count(&self, words: &str) -> usize {
        self.disassembly().lines().filter(|line| format!(" {line} ").contains(&format!(" {words} "))).count()
    }

    /// Asserts that some line of the disassembly holds `words`.
    #[track_caller]
    pub fn assert_has(&self, words: &str) -> &Self {
        assert!(self.count(words) > 0, "no `{words}` in:\n{}", self.disassembly());
        self
    }

    /// Asserts that no line of the disassembly holds `words`.
    #[track_caller]
    pub fn assert_lacks(&self, words: &str) -> &Self {
        assert!(self.count(words) == 0, "`{words}` is in:\n{}", self.disassembly());
        self
    }
}

/// A diagnostic, in the terms that tests compare.
#[derive(Debug)]
pub struct Message {
    /// How bad it is.
    pub severity: Severity,
    /// All that `hlslc` would print.
    pub text: String,
    /// Its line, or 0 if it has no place.
    pub line: u32,
    /// The source text that it underlines.
    pub marked: String,
}

/// Options from flags with spaces between. The IR is validated after each pass.
#[track_caller]
pub fn options(flags: &str) -> Options {
    Options::new().flags(flags.split_whitespace().chain(["--validate-ir"])).unwrap().clone()
}

/// Compiles `source` as the file `test.hlsl`. A module must be valid, and the compiler must not fail itself.
/// WGSL is given the words that naga makes of it.
#[track_caller]
pub fn try_compile(flags: &str, source: &str) -> Output<Shader> {
    let mut output = Compiler::new(options(flags).source_map(true)).compile(&Source::text("test.hlsl", source));
    if let Some(failure) = output.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Internal) {
        panic!("{failure}\nin:\n{source}");
    }
    match &mut output.value {
        Some(Shader { wgsl: Some(wgsl), words, .. }) => {
            *words = crate::through_naga(wgsl).unwrap_or_else(|complaint| panic!("{complaint}\n{wgsl}"));
        }
        Some(shader) => validate(flags, &shader.words),
        None => {}
    }
    output
}

/// Compiles `source`, which must have no error. It may have warnings.
#[track_caller]
pub fn compile(flags: &str, source: &str) -> Module {
    Module { words: try_compile(flags, source).into_result().unwrap().words }
}

/// The interface of `source`, with all that it declares.
#[track_caller]
pub fn reflect(flags: &str, source: &str) -> Reflection {
    let output = Compiler::new(options(flags).keep_unused(true)).reflect(&Source::text("test.hlsl", source));
    output.into_result().unwrap().reflection
}

/// Every error and warning that `source` gets.
#[track_caller]
pub fn diagnose(flags: &str, source: &str) -> Vec<Message> {
    let messages = try_compile(flags, source).diagnostics.into_iter().map(|diagnostic| {
        let location = diagnostic.location.as_ref();
        Message {
            severity: diagnostic.severity,
            text: diagnostic.to_string(),
            line: location.map_or(0, |at| at.line),
            marked: location.and_then(|at| source.get(at.bytes.clone())).unwrap_or("").into(),
        }
    });
    messages.collect()
}

/// Asserts that `source` gets exactly one error, and that its message, notes or help hold `words`.
#[track_caller]
pub fn expect_error(flags: &str, source: &str, words: &str) -> Message {
    only(diagnose(flags, source).into_iter().filter(|it| it.severity == Severity::Error).collect(), words)
}

/// Asserts that `source` compiles with exactly one warning, and that it holds `words`.
#[track_caller]
pub fn expect_warning(flags: &str, source: &str, words: &str) -> Message {
    let warning = only(diagnose(flags, source), words);
    assert_eq!(warning.severity, Severity::Warning, "{}", warning.text);
    warning
}

#[track_caller]
fn only(mut messages: Vec<Message>, words: &str) -> Message {
    let all: Vec<_> = messages.iter().map(|message| message.text.as_str()).collect();
    assert!(matches!(all[..], [text] if text.contains(words)), "expected only \"{words}\", got:\n{}", all.join("\n"));
    messages.remove(0)
}

/// Asserts that `spirv-val` accepts the module, for the Vulkan version and layout rules that `flags` ask for.
#[track_caller]
pub fn validate(flags: &str, words: &[u32]) {
    if let Err(complaint) = validation(flags, words) {
        panic!("{complaint}\n{}", spirv_tool("spirv-dis", &[], words).unwrap_or_else(|error| error));
    }
}

/// What `spirv-val` has against the module, if anything.
pub fn validation(flags: &str, words: &[u32]) -> Result<(), String> {
    spirv_tool("spirv-val", &validator_arguments(flags, words), words).map(drop)
}

/// The arguments of `spirv-val` for a module that was compiled with `flags`.
pub fn validator_arguments(flags: &str, words: &[u32]) -> Vec<&'static str> {
    let oldest = match words[1] >> 8 & 0xff {
        0 => "vulkan1.0",
        1..=3 => "vulkan1.1",
        4 => "vulkan1.1spv1.4",
        5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let mut arguments = vec!["--target-env", if flags.contains("=vulkan1.4") { "vulkan1.4" } else { oldest }];
    if flags.contains("-dx-layout") || flags.contains("-scalar-layout") {
        arguments.push("--scalar-block-layout");
    } else if !flags.contains("-gl-layout") && !flags.contains("=wgpu") {
        arguments.push("--relax-block-layout");
    }
    arguments
}

fn spirv_tool(name: &str, arguments: &[&str], words: &[u32]) -> Result<String, String> {
    let mut command = Command::new(name);
    command.args(arguments).arg("-").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().unwrap_or_else(|error| panic!("cannot run {name} ({error}); `tests/run` installs it"));
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

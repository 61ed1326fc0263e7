//! `hlslc`, which gives `hlsl-core` DXC's command line.
//!
//! Arguments and source files go in, and a module, a listing or a dump comes out. The exit status is 0 on success, 1
//! after an error, and 101 after an internal compiler error.

mod command;
mod formats;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hlsl_core::{Compiler, Dump, Output, Severity, Shader, Source};

use crate::command::{Command, Job, Request};

const ERROR: u8 = 1;
const INTERNAL_ERROR: u8 = 101;

/// Why the run stops.
enum Failure {
    /// The compilation failed, and its diagnostics have been printed.
    Diagnosed {
        is_internal: bool,
    },
    Other(String),
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::reserve();
    let arguments = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let result = match command::parse(arguments) {
        Ok(Request::Help) => write(None, include_str!("help.txt").as_bytes()),
        Ok(Request::Version) => write(None, concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n").as_bytes()),
        Ok(Request::Run(command)) => run(&command),
        Err(message) => Err(Failure::Other(message)),
    };
    ExitCode::from(match result {
        Ok(()) => 0,
        Err(Failure::Diagnosed { is_internal: true }) => INTERNAL_ERROR,
        Err(Failure::Diagnosed { is_internal: false }) => ERROR,
        Err(Failure::Other(message)) => {
            eprintln!("error: {message}");
            ERROR
        }
    })
}

fn run(command: &Command) -> Result<(), Failure> {
    let (compiler, source) = (Compiler::new(&command.options), Source::file(&command.input));
    if command.shows_includes {
        // If this fails, so does the job, which says why.
        eprint!("{}", compiler.dump(&source, Dump::Includes).value.unwrap_or_default());
    }
    match command.job {
        Job::Dump(dump) => {
            let path = command.preprocessed.as_ref().or(command.object.as_ref()).filter(|_| dump == Dump::Preprocessed);
            write(path.map(AsRef::as_ref), report(compiler.dump(&source, dump), command)?.as_bytes())
        }
        Job::Rule => report(compiler.dump(&source, Dump::Includes), command).map(drop),
        Job::Compile if command.reflection.is_none() => {
            write_module(&report(compiler.compile(&source), command)?, command)
        }
        Job::Compile | Job::Reflect => {
            let reflected = report(compiler.reflect(&source), command)?;
            write_module(&reflected.shaders[0], command)?;
            write(command.reflection.as_deref(), reflected.to_json().as_bytes())
        }
    }
}

/// Writes the rule for `make`, if it is asked for.
fn write_rule(files: &[PathBuf], command: &Command) -> Result<(), Failure> {
    let output = command.object.as_ref().or(command.header.as_ref()).or(command.listing.as_ref());
    let target = output.unwrap_or(&command.input);
    let path = command.rule.clone().or_else(|| command.writes_rule.then(|| target.with_extension("d")));
    if path.is_none() && command.job != Job::Rule {
        return Ok(());
    }
    write(path.as_deref(), formats::make_rule(command.rule_target.as_ref().unwrap_or(target), files).as_bytes())
}

fn write_module(shader: &Shader, command: &Command) -> Result<(), Failure> {
    let words = &shader.words;
    if shader.wgsl.is_some() && command.header.is_some() {
        return Err(Failure::Other("`-Fh` writes only SPIR-V; write WGSL with `-Fo`".into()));
    }
    if let Some(path) = &command.object {
        write(Some(path), &shader.wgsl.clone().map_or_else(|| hlsl_core::bytes_of(words), String::into_bytes))?;
    }
    if let Some(path) = &command.header {
        write(Some(path), formats::c_header(words, command.variable.as_deref().unwrap_or("g_main")).as_bytes())?;
    }
    let has_no_output = command.object.is_none() && command.header.is_none() && command.job == Job::Compile;
    if command.listing.is_some() || has_no_output {
        write(
            command.listing.as_deref(),
            shader.wgsl.clone().unwrap_or_else(|| hlsl_core::disassemble(words)).as_bytes(),
        )?;
    }
    Ok(())
}

/// Prints the diagnostics. If there is a value, it writes the rule for `make` and gives the value.
fn report<T>(output: Output<T>, command: &Command) -> Result<T, Failure> {
    let text: String = output.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n\n")).collect();
    match &command.errors {
        Some(path) => write(Some(path), text.as_bytes())?,
        None => eprint!("{text}"),
    }
    let is_internal = output.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Internal);
    let value = output.value.ok_or(Failure::Diagnosed { is_internal })?;
    write_rule(&output.files, command)?;
    Ok(value)
}

/// Writes to the file, or without one to standard output.
fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    let (result, name) = match path {
        Some(path) => (overwrite(path, bytes), path),
        None => (io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()), Path::new("standard output")),
    };
    result.map_err(|error| Failure::Other(format!("cannot write {}: {error}", name.display())))
}

/// Writes over a file in place. `fs::write` would empty it first, after which ext4 flushes it on closing, and that
/// takes a fifth of a small shader's time.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(bytes)?;
    let length = bytes.len() as u64;
    if file.metadata()?.len() > length { file.set_len(length) } else { Ok(()) }
}

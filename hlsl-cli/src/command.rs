//! Parses the command line into a [`Request`].
//!
//! Only the flags that say what to read and write are handled here. The rest go to `hlsl-core`, which reads them for
//! the macro too.

use std::path::{Path, PathBuf};

use hlsl_core::{Dump, Options};

pub(crate) enum Request {
    Help,
    Version,
    Run(Box<Command>),
}

#[derive(Default)]
pub(crate) struct Command {
    pub input: PathBuf,
    pub options: Options,
    pub job: Job,
    /// Where `-Fo` writes the module.
    pub object: Option<PathBuf>,
    /// Where `-Fc` writes the disassembly.
    pub listing: Option<PathBuf>,
    /// Where `-Fh` writes the module as a C array.
    pub header: Option<PathBuf>,
    /// Where `-Fe` writes errors and warnings.
    pub errors: Option<PathBuf>,
    /// Where `-Fi` writes the preprocessed text.
    pub preprocessed: Option<PathBuf>,
    /// The name that `-Vn` gives to the C array.
    pub variable: Option<String>,
    /// Where `-Fre` writes the reflection.
    pub reflection: Option<PathBuf>,
    /// Set by `-MD`, which writes a rule for `make` beside the other output.
    pub writes_rule: bool,
    /// Where `-MF` writes that rule.
    pub rule: Option<PathBuf>,
    /// The target that `-MT` gives to that rule.
    pub rule_target: Option<PathBuf>,
    /// Set by `-H` and `-Vi`.
    pub shows_includes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Job {
    #[default]
    Compile,
    Reflect,
    /// `-M` writes only the rule for `make`.
    Rule,
    Dump(Dump),
}

pub(crate) fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Request, String> {
    let mut command = Command::default();
    let mut inputs = Vec::new();
    while let Some(argument) = arguments.next() {
        let Some(flag) = as_flag(&argument) else {
            inputs.push(argument);
            continue;
        };
        let mut value = |joined: &str| match joined {
            "" => arguments.next().ok_or_else(|| format!("`{flag}` needs a value")),
            _ => Ok(joined.to_owned()),
        };
        match (flag.as_str(), flag.split_at_checked(3)) {
            ("-h" | "-help" | "--help" | "-?", _) => return Ok(Request::Help),
            ("--version", _) => return Ok(Request::Version),
            ("-P", _) => command.job = Job::Dump(Dump::Preprocessed),
            ("-M", _) => command.job = Job::Rule,
            ("-MD", _) => command.writes_rule = true,
            ("-H" | "-Vi", _) => command.shows_includes = true,
            ("--reflect", _) => command.job = Job::Reflect,
            ("--dump=ast", _) => command.job = Job::Dump(Dump::Ast),
            ("--dump=typed", _) => command.job = Job::Dump(Dump::Typed),
            ("--dump=lowered", _) => command.job = Job::Dump(Dump::Lowered),
            ("--dump=passes", _) => command.job = Job::Dump(Dump::Passes),
            ("--dump=ir", _) => command.job = Job::Dump(Dump::Ir),
            _ if flag.starts_with("--dump") => {
                return Err("write `--dump=` and one of `ast`, `typed`, `lowered`, `passes` and `ir`".into());
            }
            _ if flag.starts_with("-Fre") => command.reflection = Some(value(&flag["-Fre".len()..])?.into()),
            (_, Some(("-MF", joined))) => command.rule = Some(value(joined)?.into()),
            (_, Some(("-MT", joined))) => command.rule_target = Some(value(joined)?.into()),
            (_, Some(("-Fo", joined))) => command.object = Some(value(joined)?.into()),
            (_, Some(("-Fc", joined))) => command.listing = Some(value(joined)?.into()),
            (_, Some(("-Fh", joined))) => command.header = Some(value(joined)?.into()),
            (_, Some(("-Fe", joined))) => command.errors = Some(value(joined)?.into()),
            (_, Some(("-Fi", joined))) => command.preprocessed = Some(value(joined)?.into()),
            (_, Some(("-Vn", joined))) => command.variable = Some(value(joined)?),
            _ => command.options.flag(&flag, &mut arguments).map_err(|error| error.to_string())?,
        }
    }
    match &inputs[..] {
        [] => Err("no input file; `hlslc --help` lists the flags".into()),
        [input] => Ok(Request::Run(Box::new(Command { input: input.into(), ..command }))),
        [first, second, ..] => {
            Err(format!("one file is compiled at a time, but both `{first}` and `{second}` are given"))
        }
    }
}

/// The argument as a flag that starts with `-`, or `None` if it is a path. DXC also takes `/T` for `-T`, which on Unix
/// must be told from an absolute path.
fn as_flag(argument: &str) -> Option<String> {
    match argument.strip_prefix('/') {
        Some(name) => (!name.contains('/') && !Path::new(argument).exists()).then(|| format!("-{name}")),
        None => argument.starts_with('-').then(|| argument.to_owned()),
    }
}

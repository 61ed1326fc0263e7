//! Decides whether the compiler did right by one input.

use std::sync::LazyLock;

use hlsl_core::{CheckedFunctions, Diagnostic, Output, Severity, Shader};

use crate::seeds::Seed;
use crate::values::{self, Comparison};

/// What a module is held to.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Standard {
    #[default]
    Validity,
    /// It computes what the same shader does as plain SPIR-V.
    Values,
}

/// What went wrong, in one line.
pub struct Failure(pub String);

impl Failure {
    /// Its words without the names and numbers that differ from one input to the next.
    pub fn kind(&self) -> String {
        let is_plain =
            |word: &&str| word.starts_with("Op") || word.ends_with(".rs,") || word.chars().all(char::is_alphabetic);
        self.0.split_whitespace().filter(is_plain).take(16).collect::<Vec<_>>().join(" ")
    }
}

/// What the compiler gave, where nothing is wrong with it so far.
pub enum Answer {
    /// An error with a place, or a module that cannot be judged.
    Nothing,
    /// Valid WGSL, or the values that were expected.
    Right,
    /// It is still to be validated, which is quicker in a batch.
    Spirv(Vec<u32>),
}

pub fn judge(input: &Seed, standard: Standard) -> Result<Answer, Failure> {
    match standard {
        Standard::Validity => compile(input),
        Standard::Values => match values::compare(input) {
            Comparison::Impossible => Ok(Answer::Nothing),
            Comparison::Same => Ok(Answer::Right),
            Comparison::Different(how) => Err(Failure(how)),
        },
    }
}

fn compile(input: &Seed) -> Result<Answer, Failure> {
    let output = input.compile();
    check_diagnostics(&output.diagnostics)?;
    // The macro does two more things. Each is tried on a third of the inputs.
    match input.text.len() % 3 {
        0 => compare_with_sharing(input, &output)?,
        1 if output.value.is_some() => check_diagnostics(&input.pipeline().diagnostics)?,
        _ => {}
    }
    // Inline SPIR-V goes into the module as it is written, right or wrong.
    let is_ours =
        || !["::ext_", "::Spirv", "vk/"].iter().any(|mark| String::from_utf8_lossy(&input.text).contains(mark));
    match output.value {
        Some(Shader { wgsl: Some(text), .. }) => match hlsl_tests::judged_by_naga(&text) {
            Ok(_) => Ok(Answer::Right),
            Err(complaint) => Err(Failure(complaint.split_whitespace().collect::<Vec<_>>().join(" "))),
        },
        Some(shader) if is_ours() => Ok(Answer::Spirv(shader.words)),
        _ => Ok(Answer::Nothing),
    }
}

fn check_diagnostics(diagnostics: &[Diagnostic]) -> Result<(), Failure> {
    for diagnostic in diagnostics {
        // What is not there has no place.
        let is_placed = diagnostic.location.is_some() || diagnostic.message.contains("no entry point");
        match diagnostic.severity {
            Severity::Internal => return Err(Failure(diagnostic.message.replace('\n', " "))),
            Severity::Error if !is_placed => return Err(Failure(format!("no place: {}", diagnostic.message))),
            _ => {}
        }
    }
    Ok(())
}

fn compare_with_sharing(input: &Seed, alone: &Output<Shader>) -> Result<(), Failure> {
    static CHECKED: LazyLock<CheckedFunctions> = LazyLock::new(CheckedFunctions::default);
    let sharing = input.compile_sharing(&CHECKED);
    let code = |output: &Output<Shader>| output.value.as_ref().map(|it| (it.words.clone(), it.wgsl.clone()));
    if sharing.diagnostics == alone.diagnostics && code(&sharing) == code(alone) {
        return Ok(());
    }
    let mut all = alone.diagnostics.iter().chain(&sharing.diagnostics);
    let odd = all.find(|it| alone.diagnostics.contains(it) != sharing.diagnostics.contains(it));
    let what = odd.map_or("the module", |diagnostic| &diagnostic.message);
    Err(Failure(format!("sharing the work of earlier compilations changes: {what}")))
}

/// What is wrong with the compiler's answer to `input`, its module included.
pub fn failure(input: &Seed, standard: Standard) -> Option<Failure> {
    match judge(input, standard) {
        Ok(Answer::Nothing | Answer::Right) => None,
        Ok(Answer::Spirv(words)) => {
            let complaint = hlsl_tests::validation(&input.flags, &words).err()?;
            Some(Failure(complaint.lines().take(2).collect::<Vec<_>>().join(" ")))
        }
        Err(failure) => Some(failure),
    }
}

//! Compiles mutated shaders. Each must give an error with a place, or a module that `spirv-val` or naga accepts.

mod batches;
mod judge;
mod mutate;
mod samples;
mod seeds;
mod values;
mod vocabulary;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hlsl_tests::Random;

use crate::batches::Batches;
use crate::judge::{Answer, Standard};
use crate::seeds::Seed;

const USAGE: &str = "usage: hlsl-fuzz [--seed N] [--runs N] [--seconds N] [--wgsl] [--values] [FOLDER...]

Mutates the project's own shaders, and those under each FOLDER, until either bound is reached (default: 60 seconds).
The same seed and shaders give the same mutants. One example of each kind of failure is kept in target/findings.
With --wgsl, every mutant is compiled to WGSL. With --values, compute shaders are run instead, and must write what
their unoptimised SPIR-V writes.";

/// A compilation that takes longer has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// Each mutant gets one of these, or one of [`WGSL_VARIATIONS`].
const VARIATIONS: [&str; 15] = [
    "",
    "",
    "-Od",
    "-Od -fspv-preserve-interface -fspv-preserve-bindings",
    "-HV 2018",
    "-enable-16bit-types -fvk-use-dx-layout",
    "-fspv-target-env=vulkan1.3 -fvk-invert-y",
    "-fspv-debug=vulkan-with-source",
    "-fspv-debug=vulkan -Od -fspv-target-env=vulkan1.2",
    "-fspv-target-env=wgpu",
    "-fspv-use-vulkan-memory-model -fvk-use-scalar-layout -Zpr -Zi",
    "-fspv-flatten-resource-arrays -fspv-reflect -Gis -HV 202x",
    "-fspv-use-unknown-image-format --demote-on-discard -fvk-use-gl-layout -enable-16bit-types",
    "-fspv-target-env=vulkan1.4 -fvk-use-dx-position-w -fvk-support-nonzero-base-vertex -fvk-stage-io-order=alpha",
    "-fspv-target-env=vulkan1.0 -fspv-preserve-bindings -fspv-enable-maximal-reconvergence",
];

const WGSL_VARIATIONS: [&str; 4] = [
    "-fspv-target-env=wgsl",
    "-fspv-target-env=web",
    "-fspv-target-env=wgsl -Od -enable-16bit-types",
    "-fspv-target-env=web -fspv-flatten-resource-arrays -fvk-use-dx-layout -Zpr",
];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Default)]
struct Settings {
    seed: u64,
    runs: Option<u64>,
    seconds: Option<u64>,
    only_wgsl: bool,
    standard: Standard,
    folders: Vec<PathBuf>,
}

fn main() -> ExitCode {
    match settings().and_then(|settings| fuzz(&settings)) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn settings() -> Result<Settings> {
    let (mut settings, mut arguments) = (Settings::default(), env::args().skip(1));
    while let Some(argument) = arguments.next() {
        let mut number = || arguments.next().and_then(|text| text.parse().ok()).ok_or(USAGE);
        match argument.as_str() {
            "--seed" => settings.seed = number()?,
            "--runs" => settings.runs = Some(number()?),
            "--seconds" => settings.seconds = Some(number()?),
            "--wgsl" => settings.only_wgsl = true,
            "--values" => settings.standard = Standard::Values,
            flag if flag.starts_with('-') => return Err(USAGE.into()),
            folder => settings.folders.push(folder.into()),
        }
    }
    settings.seconds = settings.seconds.or(settings.runs.is_none().then_some(60));
    Ok(settings)
}

/// Returns how many kinds of failure there were.
fn fuzz(settings: &Settings) -> Result<usize> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("the workspace has no folder")?;
    let folder = root.join("target/findings");
    fs::create_dir_all(&folder)?;
    let folders = [root.join("tests"), root.join("examples")];
    let (mut seeds, standard) = (seeds::collect(folders.iter().chain(&settings.folders))?, settings.standard);
    if standard == Standard::Values {
        seeds.retain(|seed| !matches!(judge::judge(seed, standard), Ok(Answer::Nothing)));
    }
    println!("{} shaders to mutate", seeds.len());

    let current = folder.join(format!("current-{}.hlsl", settings.seed));
    let mut batches = Batches::new(folder.join(format!("modules-{}", settings.seed)));
    let (file, heartbeat) = (File::create(&current)?, watchdog(current.clone()));
    let mut findings =
        Findings { folder, seed: settings.seed, standard, current: file, heartbeat, kinds: BTreeSet::new() };
    let variations =
        if settings.only_wgsl { WGSL_VARIATIONS.into() } else { [&VARIATIONS[..], &WGSL_VARIATIONS].concat() };
    let (mut random, started, mut runs, mut modules) = (Random(settings.seed), Instant::now(), 0, 0);
    while settings.runs.is_none_or(|most| runs < most)
        && settings.seconds.is_none_or(|most| started.elapsed().as_secs() < most)
    {
        let (seed, donor) = (&seeds[random.below(seeds.len())], &seeds[random.below(seeds.len())]);
        let flags = format!("{} {}", seed.flags, random.pick(&variations));
        let mutant =
            Seed { text: mutate::mutate(&seed.text, &donor.text, &mut random), flags, path: seed.path.clone() };
        findings.start(&mutant)?;
        runs += 1;
        match judge::judge(&mutant, standard) {
            Ok(Answer::Nothing) => {}
            Ok(Answer::Right) => modules += 1,
            Ok(Answer::Spirv(words)) => {
                modules += 1;
                findings.examine(batches.add(mutant, words)?)?;
            }
            Err(_) => findings.examine(vec![mutant])?,
        }
    }
    findings.examine(batches.finish()?)?;
    fs::remove_file(current)?;
    println!("{runs} mutants, {modules} modules, {} kinds of failure", findings.kinds.len());
    Ok(findings.kinds.len())
}

struct Findings {
    folder: PathBuf,
    seed: u64,
    standard: Standard,
    /// An abort or a hang leaves its input here.
    current: File,
    heartbeat: mpsc::Sender<()>,
    kinds: BTreeSet<String>,
}

impl Findings {
    /// Comes before each compilation.
    fn start(&mut self, input: &Seed) -> Result<()> {
        let text = input.with_flags();
        self.current.rewind()?;
        self.current.write_all(&text)?;
        self.current.set_len(text.len() as u64)?;
        Ok(self.heartbeat.send(())?)
    }

    /// Keeps a small example of each new kind of failure among `suspects`.
    fn examine(&mut self, suspects: Vec<Seed>) -> Result<()> {
        for suspect in suspects {
            self.start(&suspect)?;
            let Some(failure) = judge::failure(&suspect, self.standard) else { continue };
            // Wrong values all look alike, so each shader is a kind of its own.
            let kind = match self.standard {
                Standard::Validity => failure.kind(),
                Standard::Values => format!("{} in {}", failure.kind(), suspect.path.display()),
            };
            if !self.kinds.insert(kind) {
                continue;
            }
            let small = mutate::shrink(suspect, |smaller| {
                self.start(smaller).is_ok()
                    && judge::failure(smaller, self.standard).is_some_and(|other| other.kind() == failure.kind())
            });
            let path = self.folder.join(format!("{}-{}.hlsl", self.seed, self.kinds.len()));
            fs::write(&path, small.with_flags())?;
            println!("{}: {}", path.display(), failure.0);
        }
        Ok(())
    }
}

/// Ends the program unless something is sent to it often enough.
fn watchdog(current: PathBuf) -> mpsc::Sender<()> {
    let (heartbeat, beats) = mpsc::channel();
    thread::spawn(move || {
        loop {
            match beats.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    println!("{}: no answer in {PATIENCE:?}", current.display());
                    std::process::exit(1);
                }
            }
        }
    });
    heartbeat
}

//! Times the compiler on a folder of shaders, and on inputs that grow.

mod folder;
mod growth;

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hlsl_core::{Compiler, Options, Source};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const USAGE: &str = "usage: hlsl-bench FOLDER [hlslc flags]   compiles each shader under FOLDER
       hlsl-bench --growth [DIRECTION]   compiles inputs of two sizes, one ten times the other";

/// The least of this many runs is taken, since other work only ever adds time.
const RUNS: usize = 3;

/// What one compilation cost and gave.
#[derive(Clone, Copy)]
struct Measurement {
    time: Duration,
    peak_bytes: usize,
    words: usize,
}

impl Measurement {
    /// `None` if the shader does not compile.
    fn of(options: &Options, source: &Source) -> Option<Self> {
        let run = |_| {
            HEAP.reset_peak_usage();
            let (held, start) = (HEAP.current_usage(), Instant::now());
            let words = Compiler::new(options).compile(source).value?.words.len();
            Some(Self { time: start.elapsed(), peak_bytes: HEAP.peak_usage().saturating_sub(held), words })
        };
        (0..RUNS).map(run).collect::<Option<Vec<_>>>()?.into_iter().min_by_key(|measurement| measurement.time)
    }

    fn milliseconds(self) -> f64 {
        self.time.as_secs_f64() * 1e3
    }

    fn megabytes(self) -> f64 {
        self.peak_bytes as f64 / 1e6
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let result = match arguments.as_slice() {
        [only] if only == "--growth" => growth::report(""),
        [first, direction] if first == "--growth" => growth::report(direction),
        [folder, flags @ ..] if !folder.starts_with('-') => folder::report(Path::new(folder), flags),
        _ => Err(USAGE.into()),
    };
    result.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

//! Times the compiler on a folder of shaders, and on inputs that grow.

mod folder;
mod growth;

use std::cmp;
use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use cpu_time::ProcessTime;
use hlsl_core::{Compiler, Options, Source};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const USAGE: &str = "usage: hlsl-bench FOLDER [hlslc flags]   compiles each shader under FOLDER
       hlsl-bench --growth [DIRECTION]   compiles inputs of two sizes, one ten times the other
       hlsl-bench --growth DIRECTION N   compiles one of them once";

/// The least of this many runs is taken, since other work only ever adds time.
const RUNS: usize = 3;

/// What one compilation cost and gave.
#[derive(Clone, Copy)]
struct Measurement {
    /// CPU time, which other work on the machine disturbs less than it does the clock.
    time: Duration,
    peak_bytes: usize,
    words: usize,
}

impl Measurement {
    /// `None` if the shader does not compile.
    fn once(options: &Options, source: &Source) -> Option<Self> {
        HEAP.reset_peak_usage();
        let (held, start) = (HEAP.current_usage(), ProcessTime::now());
        let words = Compiler::new(options).compile(source).value?.words.len();
        Some(Self { time: start.elapsed(), peak_bytes: HEAP.peak_usage().saturating_sub(held), words })
    }

    /// The quickest of several runs.
    fn best<E>(run: impl Fn() -> Result<Self, E>) -> Result<Self, E> {
        (1..RUNS).try_fold(run()?, |best, _| Ok(cmp::min_by_key(best, run()?, |measurement| measurement.time)))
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
        [first, direction, count] if first == "--growth" => {
            count.parse().map_err(Into::into).and_then(|count| growth::measure_here(direction, count))
        }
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

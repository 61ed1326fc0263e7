//! Random programs with tangled control flow compute the same optimised, unoptimised, as WGSL, and interpreted in Rust.

mod generate;
mod interpret;
mod program;

use hlsl_tests::*;

const THREADS: u32 = 8;

fn check(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let program = generate::program(Random(seed));
        let source = program.to_string();
        println!("seed {seed}:\n{source}");
        let expected: Vec<u32> = (0..THREADS).map(|thread| interpret::run(&program, thread)).collect();
        let run = Run::compute("-fspv-target-env=vulkan1.2", &source).buffer(0, &[0u32; THREADS as usize]);
        let run = run.buffer(1, &[[0u32; 16]; THREADS as usize]);
        for flags in ["-O3", "-Od", "-Od -fspv-debug=vulkan", "-wgsl"] {
            assert_eq!(run.run_with(flags).buffer::<u32>(0), expected, "with {flags}");
        }
    }
}

#[test]
fn first_programs() {
    check(0..12);
}

#[test]
fn further_programs() {
    let count = std::env::var("GENERATED_PROGRAMS").map_or(12, |count| count.parse().unwrap());
    check(12..12 + count);
}

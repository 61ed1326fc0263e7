//! Runs a compute shader on `hlsl-cpu`, once as it was compiled and once as plain SPIR-V, and compares what they write.

use hlsl_core::reflect::{Contents, Descriptor, Reflection};
use hlsl_core::{Pipeline, Stage};
use hlsl_cpu::{Check, Kernel, Resources, Settings, SourceMap};

use crate::samples;
use crate::seeds::Seed;

pub enum Comparison {
    /// It is no compute shader, it has a fault that leaves its values open, or the two modules take different inputs.
    Impossible,
    Same,
    Different(String),
}

/// Compares `input` with the same text as unoptimised SPIR-V for Vulkan.
pub fn compare(input: &Seed) -> Comparison {
    let flags: Vec<_> = input.flags.split_whitespace().filter(|flag| !flag.starts_with("-fspv-")).collect();
    let plain = Seed { flags: flags.join(" ") + " -Od", ..input.clone() };
    let (Some(plain), Some(varied)) = (plain.pipeline().value, input.pipeline().value) else {
        return Comparison::Impossible;
    };
    let Some(before) =
        samples::resources(&plain.reflection).filter(|_| take_the_same(&plain.reflection, &varied.reflection))
    else {
        return Comparison::Impossible;
    };
    let Some(Ok(expected)) = run(&plain, before.clone()) else { return Comparison::Impossible };
    match run(&varied, before) {
        None => Comparison::Impossible,
        // A debugger's view keeps dead code, and with it faults that have no effect.
        Some(Err(_)) if input.flags.contains("-fspv-debug") => Comparison::Impossible,
        Some(Err(fault)) => Comparison::Different(format!("only this module has a fault: {}", fault.message)),
        Some(Ok(actual)) => first_difference(&expected, &actual).map_or(Comparison::Same, Comparison::Different),
    }
}

fn take_the_same(first: &Reflection, second: &Reflection) -> bool {
    let shape = |reflection: &Reflection| {
        let of_descriptor = |it: &Descriptor| {
            let layout = match &it.resources[0].contents {
                Contents::Single(data) => Some((data.clone(), 0)),
                Contents::Elements { element, stride, .. } => Some((element.clone(), *stride)),
                _ => None,
            };
            let format =
                if let Contents::Image(image) = &it.resources[0].contents { image.format.clone() } else { None };
            (it.set, it.binding, it.kind, it.count, layout, format)
        };
        reflection.descriptors.iter().map(of_descriptor).collect::<Vec<_>>()
    };
    shape(first) == shape(second) && first.structs == second.structs && first.push_constants == second.push_constants
}

/// The memory that one group leaves behind, or its fault. There is neither if the module cannot be run.
fn run(pipeline: &Pipeline, mut resources: Resources) -> Option<Result<Resources, hlsl_cpu::Error>> {
    let shader = pipeline.shaders.first()?;
    let entry = shader.entry_points.first().filter(|entry| entry.stage == Stage::Compute)?;
    let words = match &shader.wgsl {
        Some(text) => hlsl_tests::through_naga(text).ok()?,
        None => shader.words.clone(),
    };
    let mut settings = Settings::default();
    (settings.wave_size, settings.step_limit) = (4, 1000);
    settings.deny(Check::Nan);
    let kernel = Kernel::new(&words, &entry.name, &[], SourceMap::default()).ok()?;
    match kernel.run([1, 1, 1], &mut resources, &settings, &mut |_| ()) {
        Ok(()) => Some(Ok(resources)),
        Err(error) if matches!(error.check, None | Some(Check::StepLimit)) => None,
        Err(fault) => Some(Err(fault)),
    }
}

fn first_difference(expected: &Resources, actual: &Resources) -> Option<String> {
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    for (memory, (expected, actual)) in expected.memories.iter().zip(&actual.memories).enumerate() {
        let pairs = expected.bytes.chunks(4).map(word).zip(actual.bytes.chunks(4).map(word));
        if let Some((index, (expected, actual))) = pairs.enumerate().find(|&(_, (first, second))| !agree(first, second))
        {
            return Some(format!(
                "the values differ: word {index} of memory {memory} is {actual:#x}, not {expected:#x}"
            ));
        }
    }
    None
}

/// The optimiser may change how a float is rounded, and the sign of a zero.
fn agree(first: u32, second: u32) -> bool {
    let (a, b) = (f32::from_bits(first), f32::from_bits(second));
    first == second || a == b || (a.is_normal() && b.is_normal() && (a - b).abs() <= a.abs() * 1e-4)
}

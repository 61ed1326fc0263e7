//! What the functions that `functions(...)` generates are made of.
//!
//! Such a function copies each argument to the address where its shader expects it, runs one invocation, and copies the
//! results back. The hidden items are public only so that generated code can name them through `__private`.

use std::boxed::Box;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use bytemuck::Pod;
use hlsl_cpu::{Kernel, Memory, Resources, Settings, SourceMap};

use super::bindings::Bindings;
use super::{Check, Cpu, Error};
use crate::resources::DescriptorSet;

std::thread_local! {
    /// The settings of the innermost [`Calls::run`].
    static CURRENT: Cell<Option<Settings>> = const { Cell::new(None) };
}

/// Calls the functions of `functions(...)` with other checks, and gives a fault as an error where they would panic.
///
/// ```
/// use hlsl::cpu::{Calls, Check};
///
/// hlsl::hlsl!(mod math, functions(root), {
///     float root(float x) { return sqrt(x); }
///     [numthreads(1, 1, 1)] void main() {}
/// });
///
/// # fn main() {
/// assert!(math::root(-1.0).is_nan());
/// let error = Calls::new().deny(Check::Nan).run(|| math::root(-1.0)).unwrap_err();
/// assert_eq!(error.check, Some(Check::Nan));
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "nothing happens until `run`"]
pub struct Calls {
    settings: Settings,
}

impl Calls {
    /// Starts with the default checks.
    pub fn new() -> Self {
        Self::default()
    }

    super::dispatch::settings!();

    /// Runs `calls`, up to the first fault of an HLSL function that it calls on this thread.
    pub fn run<T>(&self, calls: impl FnOnce() -> T) -> Result<T, Error> {
        let outer = CURRENT.replace(Some(self.settings));
        let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
        CURRENT.set(outer);
        outcome.map_err(|payload| payload.downcast().map_or_else(|other| panic::resume_unwind(other), |error| *error))
    }
}

/// The shader that wraps one function. It is decoded at the first call.
#[doc(hidden)]
pub struct CpuFunction {
    name: &'static str,
    spirv: &'static [u32],
    map: SourceMap<'static>,
    kernel: OnceLock<Result<Kernel<'static>, Error>>,
}

impl CpuFunction {
    pub const fn new(
        name: &'static str,
        spirv: &'static [u32],
        files: &'static [&'static str],
        lines: &'static [u32],
        locals: &'static [(u32, &'static str)],
    ) -> Self {
        Self { name, spirv, map: SourceMap { files, lines: lines.as_chunks().0, locals }, kernel: OnceLock::new() }
    }
}

/// Bytes that lie together in both forms of a value: their offset in Rust's, their offset in the shader's, and their
/// count.
type Run = [usize; 3];

#[doc(hidden)]
#[derive(Default)]
pub struct CpuCall {
    bindings: Bindings,
    /// Its first memories are the arguments and then the result.
    resources: Resources,
}

impl CpuCall {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(&mut self, set: &impl DescriptorSet<Backend = Cpu>) {
        self.bindings.set(set);
    }

    pub fn push(&mut self, constants: &impl Pod) {
        self.bindings.push_constants = Some(bytemuck::bytes_of(constants).to_vec());
    }

    pub fn pass<T: Pod>(&mut self, value: &T, address: u64, size: usize, runs: &[Run]) {
        let (from, mut bytes) = (bytemuck::bytes_of(value), std::vec![0; size]);
        for &[ours, theirs, count] in runs {
            bytes[theirs..][..count].copy_from_slice(&from[ours..][..count]);
        }
        self.resources.memories.push(Memory { bytes, address: Some(address) });
    }

    #[track_caller]
    pub fn run(&mut self, function: &CpuFunction) {
        let (settings, CpuFunction { name, spirv, map, kernel }) = (CURRENT.get(), function);
        let outcome = match kernel.get_or_init(|| Kernel::function(spirv, name, *map)) {
            Ok(kernel) => self.bindings.run(kernel, [1; 3], &settings.unwrap_or_default(), &mut self.resources),
            Err(refusal) => Err(refusal.clone()),
        };
        match (outcome, settings) {
            (Ok(_), _) => {}
            // Unlike a panic, this prints nothing.
            (Err(error), Some(_)) => panic::resume_unwind(Box::new(error)),
            (Err(error), None) => std::panic!("the call of `{name}` failed\n{error}"),
        }
    }

    pub fn take<T: Pod>(&self, index: usize, runs: &[Run]) -> T {
        let (from, mut value) = (&self.resources.memories[index].bytes, T::zeroed());
        for &[ours, theirs, count] in runs {
            bytemuck::bytes_of_mut(&mut value)[ours..][..count].copy_from_slice(&from[theirs..][..count]);
        }
        value
    }
}

//! Runs a compute shader with its sets.

use std::string::String;
use std::vec::Vec;

use bytemuck::Pod;
use hlsl_cpu::{Constant, Kernel, Resources, Settings};

use super::bindings::Bindings;
use super::{Check, Cpu, Error};
use crate::resources::DescriptorSet;
use crate::shader::Shader;
use crate::specialize::Specialize;

/// A compute shader, with all that it needs to run.
#[derive(Clone)]
#[must_use = "nothing happens until `run`"]
pub struct Dispatch<'a> {
    shader: Shader<'a>,
    bindings: Bindings,
    constants: Vec<Constant>,
    settings: Settings,
}

/// What a dispatch gives, besides what it writes to its resources.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The text of each `printf`, in order. It has gone to the test's output too.
    pub printed: Vec<String>,
}

/// Writes the methods that choose how code runs, for a type with the field `settings`.
macro_rules! settings {
    () => {
        /// Sets the lanes in a wave, to a power of two from 4 to 128. The default is 32.
        pub fn wave_size(mut self, lanes: u32) -> Self {
            self.settings.wave_size = lanes;
            self
        }

        /// Turns a check off.
        pub fn allow(mut self, check: Check) -> Self {
            self.settings.allow(check);
            self
        }

        /// Turns a check on.
        pub fn deny(mut self, check: Check) -> Self {
            self.settings.deny(check);
            self
        }

        /// Sets how many turns of loops one wave may take in all. The default is a million.
        pub fn step_limit(mut self, turns: u64) -> Self {
            self.settings.step_limit = turns;
            self
        }
    };
}
pub(super) use settings;

impl<'a> Dispatch<'a> {
    /// Starts with a module's `SHADER`.
    pub fn new(shader: &Shader<'a>) -> Self {
        Self { shader: *shader, bindings: Bindings::default(), constants: Vec::new(), settings: Settings::default() }
    }

    /// Binds a set.
    pub fn set(mut self, set: &impl DescriptorSet<Backend = Cpu>) -> Self {
        self.bindings.set(set);
        self
    }

    /// Gives the push constants, as their generated struct.
    pub fn push(mut self, constants: &impl Pod) -> Self {
        self.bindings.push_constants = Some(bytemuck::bytes_of(constants).to_vec());
        self
    }

    /// Gives the specialization constants, as the module's `Specialization`.
    pub fn specialize(mut self, constants: &impl Specialize) -> Self {
        self.constants.clear();
        constants.for_each(&mut |id, value| {
            self.constants.push(Constant { id: id.number, bits: u64::from_le_bytes(value.bytes) });
        });
        self
    }

    settings!();

    /// Runs this many groups along x, y and z. It stops at the first fault, and leaves the resources as they then are.
    pub fn run(&self, groups: [u32; 3]) -> Result<Output, Error> {
        let Shader { spirv, wgsl, entry_point, lines, .. } = self.shader;
        if wgsl.is_some() {
            return Err(Error::refusal("it is WGSL; compile it again for the test, with another `target`"));
        }
        let kernel = Kernel::new(spirv, &entry_point.to_string_lossy(), &self.constants, lines.0)?;
        let printed = self.bindings.run(&kernel, groups, &self.settings, &mut Resources::default())?;
        Ok(Output { printed })
    }
}

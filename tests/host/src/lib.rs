//! Makes a device from exactly what a shader requires, and creates a pipeline on it under the validation layer.
//!
//! The instance has the required version and no newer one, so nothing that `REQUIRES` leaves out is there by luck.

mod device;
mod pipeline;

use std::collections::HashMap;
use std::ffi::CString;

use hlsl_core::{Pipeline, Shader};
use shaders::ash_0_38::DeviceNeeds;

use self::device::{ExactDevice, Instance};

/// What became of one shader.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The driver lacks these, so nothing was tried.
    Unsupported(Vec<String>),
    /// The validation layer gave these messages. There are none if all is well.
    Messages(Vec<String>),
}

/// One device for each distinct set of requirements.
pub struct ExactDevices {
    /// An instance of the newest version, to ask what the driver has.
    newest: Instance,
    devices: HashMap<String, ExactDevice>,
}

impl ExactDevices {
    /// Loads Vulkan.
    pub fn new() -> headless::Result<Self> {
        Ok(Self { newest: Instance::new(ash::vk::make_api_version(0, 1, 4, 0), &[])?, devices: HashMap::new() })
    }

    /// How many devices have been made.
    pub fn count(&self) -> usize {
        self.devices.len()
    }

    /// Creates a pipeline for each entry point of the one module of `compiled`.
    pub fn judge(&mut self, compiled: &Pipeline) -> headless::Result<Verdict> {
        let shader = &compiled.shaders[0];
        let needs = DeviceNeeds::of(&[as_constant(shader)]);
        // SAFETY: the adapter is the instance's.
        if let Err(lacks) = unsafe { needs.check(&self.newest.handle, self.newest.physical) } {
            return Ok(Verdict::Unsupported(lacks.missing().to_vec()));
        }
        let key = format!("{:?}", shader.requires);
        if !self.devices.contains_key(&key) {
            self.devices.insert(key.clone(), ExactDevice::new(&needs)?);
        }
        let device = &self.devices[&key];
        let created = pipeline::create(&device.instance.handle, &device.handle, compiled);
        let messages = device.take_messages();
        match created {
            // The layer stops every call that it has a message about.
            Err(error) if error != ash::vk::Result::ERROR_VALIDATION_FAILED_EXT => Err(error.into()),
            _ => Ok(Verdict::Messages(messages)),
        }
    }
}

/// The constant that the macro would generate. Its lists are leaked.
fn as_constant(shader: &Shader) -> shaders::Requirements<'static> {
    use shaders::__private::{further_requirements, requirements};
    let names = |names: &[&str]| {
        &*names
            .iter()
            .map(|&name| &*Box::leak(CString::new(name).unwrap().into_boxed_c_str()))
            .collect::<Vec<_>>()
            .leak()
    };
    let needs = &shader.requires;
    let stages: Vec<_> = shader.entry_points.iter().map(|entry| pipeline::facade_stage(entry.stage)).collect();
    let usual = requirements(needs.vulkan, needs.features.clone().leak(), names(&needs.extensions));
    let (properties, stages) = (needs.properties.clone().leak(), shaders::Stages::of(&stages));
    further_requirements(usual, names(&needs.instance_extensions), properties, needs.subgroup_operations, stages)
}

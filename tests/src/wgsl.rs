//! Judges WGSL with naga, and turns it into SPIR-V so that it can be run.

use naga::back::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// naga's valid module of `wgsl`, or what it has against it.
pub fn judged_by_naga(wgsl: &str) -> Result<(naga::Module, ModuleInfo), String> {
    // The glue for wgpu 31 makes the same two changes.
    let wgsl = &format!("enable wgpu_f64; {}", wgsl.replace("enable subgroups;", ""));
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(|error| error.emit_to_string(wgsl))?;
    Ok((module, info))
}

/// The SPIR-V that naga makes of `wgsl`, or what it has against it.
pub fn through_naga(wgsl: &str) -> Result<Vec<u32>, String> {
    let (module, info) = judged_by_naga(wgsl)?;
    let (module, info) = naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default())
        .map_err(|error| error.to_string())?;
    let options = spv::Options { lang_version: (1, 4), flags: spv::WriterFlags::empty(), ..Default::default() };
    spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())
}

//! Writes the final IR as SPIR-V.
//!
//! A module that has been through the passes comes in. Out go its words, with the capabilities, extensions and Vulkan
//! version that it turned out to need. This is the only part of the compiler that names SPIR-V's opcodes.

mod debug;
mod disassembly;
mod entry;
mod function;
mod layouts;
mod narrow;
mod opcodes;
mod raw;
mod reconvergence;
mod requirements;
mod source_map;
pub(crate) mod survey;
mod tables;
mod types;
mod variables;
mod wgpu;
mod writer;

use rspirv::binary::Assemble;
use rspirv::dr::{ModuleHeader, Operand};
use spirv::{AddressingModel, Capability, MemoryModel, Op};

use self::debug::Debug;
pub(crate) use self::disassembly::disassemble;
use self::requirements::{Requirements, Version};
pub use self::source_map::SourceMap;
use self::types::Declarations;
use self::variables::Variables;
use crate::base::diagnostic::Reports;
use crate::base::source::{Sources, Span};
use crate::ir;
use crate::options::{Options, Target};

/// A SPIR-V module, and what it needs of a device.
pub(crate) struct Emitted {
    pub words: Vec<u32>,
    /// What it does that its capabilities do not tell.
    pub uses: Vec<survey::Use>,
    /// The one that was asked for, or else the oldest that can run it.
    pub target: Target,
    pub capabilities: Vec<spirv::Capability>,
    pub extensions: Vec<String>,
    /// It is empty unless the options ask for it.
    pub source_map: SourceMap,
}

/// Emits a module that has been through the passes. It gives `None` after an error.
pub(crate) fn emit(
    module: &ir::Module,
    sources: &Sources,
    options: &Options,
    reports: &mut Reports,
) -> Option<Emitted> {
    // A capability that names the Vulkan memory model does all that the flag does.
    let names_model = module.requirements.capabilities.contains(&(Capability::VulkanMemoryModel as u32));
    let with_model = names_model.then(|| Options { vulkan_memory_model: true, ..options.clone() });
    let options = with_model.as_ref().unwrap_or(options);
    let oldest = |entry: &ir::EntryPoint| tables::oldest_version(tables::execution_model(entry.stage).1);
    let mut version =
        options.target.map(Version::of).or(module.entry_points.iter().map(oldest).max()).unwrap_or(Version::V1_0);
    loop {
        let mut attempt = Reports::default();
        let mut out = Declarations::new(module, Requirements::new(version));
        let debug = Debug::new(&mut out, sources, options.debug);
        write(&mut out, debug, options, &mut attempt);
        // Much is spelled differently in each version, so with no target a newer one is written afresh.
        if let (Some(unmet), None) = (&out.requirements.unmet, options.target) {
            version = unmet.version;
            continue;
        }
        out.requirements.check(options, &mut attempt);
        check_limits(&out, &mut attempt);
        reports.append(&attempt);
        return (!attempt.has_errors()).then(|| assemble(out, sources, options));
    }
}

fn write<'m>(out: &mut Declarations<'m>, mut debug: Option<Debug<'m>>, options: &'m Options, reports: &mut Reports) {
    let module = out.ir;
    let mut variables = Variables::new(module, options);
    // What the whole module asks for has no place of its own.
    out.requirements.span =
        module.entry_points.first().map_or(Span::NONE, |entry| module.functions[entry.function].span);
    out.raw_requirements(&module.requirements);
    if options.vulkan_memory_model {
        out.requirements.capability(Capability::VulkanMemoryModel);
    }
    for entry in &module.entry_points {
        out.requirements.span = module.functions[entry.function].span;
        out.requirements.capability(tables::execution_model(entry.stage).1);
    }
    if !options.target_features().native_spirv {
        wgpu::declare_coordinates(out);
    }
    variables.start(out);
    let mut added = entry::Added::default();
    let mut emitted = Vec::new();
    for entry in &module.entry_points {
        // The functions that an entry point calls stand just before its own.
        for which in (emitted.len() as u32..=entry.function.0).map(ir::FunctionId) {
            let subject = function::Subject { entry, which, emitted: &emitted };
            emitted.push(function::emit(out, &mut variables, debug.as_mut(), options, subject, reports));
        }
        let function = emitted[entry.function.0 as usize];
        entry::declare(out, &mut variables, &mut added, options, entry, function, reports);
    }
    variables.finish(out);
    if let Some(debug) = debug {
        debug.finish(out, &variables);
    }
}

fn check_limits(out: &Declarations, reports: &mut Reports) {
    let span = out.ir.entry_points.first().map_or(Span::NONE, |entry| out.ir.functions[entry.function].span);
    if let Some((span, message)) = &out.raw.refusal {
        reports.error(*span, message);
    }
    if let Some(op) = out.writer.too_long {
        let limit = writer::LONGEST_INSTRUCTION;
        reports
            .error(span, format!("this shader needs an `Op{op:?}` that is longer than SPIR-V's {limit} words"))
            .help("keep large tables in a buffer");
    }
    if out.writer.bound() > writer::LARGEST_ID {
        reports.error(span, format!("this shader needs more than SPIR-V's {} ids", writer::LARGEST_ID));
    }
    if out.has_too_large_struct {
        reports.error(span, "this shader uses a struct that has more members, or nests deeper, than SPIR-V allows");
    }
}

fn assemble(
    Declarations { mut writer, requirements, provenance, .. }: Declarations,
    sources: &Sources,
    options: &Options,
) -> Emitted {
    let Requirements { version, mut capabilities, unknown_capabilities, extensions, .. } = requirements;
    capabilities.retain(|&capability| options.target_features().native_spirv || !wgpu::is_implied(capability));
    let extensions: Vec<_> = extensions.into_iter().map(|extension| extension.name).collect();
    for number in capabilities.iter().map(|&capability| capability as u32).chain(unknown_capabilities) {
        let instruction = writer.statement(Op::Capability, vec![Operand::LiteralBit32(number)]);
        writer.module.capabilities.push(instruction);
    }
    for extension in &extensions {
        let name = writer.text(Op::Extension, extension);
        let instruction = writer.statement(Op::Extension, vec![name]);
        writer.module.extensions.push(instruction);
    }
    let has = |capability| capabilities.contains(&capability);
    let addressing = if has(Capability::PhysicalStorageBufferAddresses) {
        AddressingModel::PhysicalStorageBuffer64
    } else {
        AddressingModel::Logical
    };
    let memory = if has(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
    writer.module.memory_model = Some(
        writer.statement(Op::MemoryModel, vec![Operand::AddressingModel(addressing), Operand::MemoryModel(memory)]),
    );
    if options.strips_debug {
        writer.module.debug_names.clear();
    }
    let mut header = ModuleHeader::new(writer.bound());
    header.set_version(1, version as u8);
    writer.module.header = Some(header);
    let target = options.target.unwrap_or(version.oldest_target());
    let words = writer.module.assemble();
    let words = if writer.has_unknown_opcodes { raw::restore_unknown_opcodes(&words) } else { words };
    let uses = survey::uses(&writer.module);
    Emitted { words, uses, target, capabilities, extensions, source_map: provenance.finish(sources) }
}

//! Finds the needs of a module that its capabilities do not tell: which memory an atomic operation works on, which
//! types pass between lanes, which clock is read, and so on.
//!
//! It reads the finished SPIR-V, so inline SPIR-V counts like any other. The rules are those that Vulkan's
//! specification lists under "Runtime SPIR-V Validation".

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module};
use spirv::{BuiltIn, Decoration, ExecutionMode, Op, Scope, StorageClass, Word};

use super::Requirements;
use crate::base::handle::table;
use crate::base::stage::Stage;

/// A module, with the instruction that defines each id. That index is built when it is first needed.
struct Definitions<'m> {
    module: &'m Module,
    by_id: Vec<Option<&'m Instruction>>,
}

impl<'m> Definitions<'m> {
    fn get(&mut self, id: Word) -> Option<&'m Instruction> {
        if self.by_id.is_empty() {
            self.by_id = table(None, self.module.header.as_ref()?.bound as usize);
            for instruction in self.module.all_inst_iter() {
                if let Some(id) = instruction.result_id {
                    self.by_id[id as usize] = Some(instruction);
                }
            }
        }
        *self.by_id.get(id as usize)?
    }

    fn type_of(&mut self, value: Word) -> Option<&'m Instruction> {
        let ty = self.get(value)?.result_type?;
        self.get(ty)
    }

    /// The scalar type of `ty`, which is a scalar or a vector.
    fn scalar(&mut self, ty: &'m Instruction) -> Option<Scalar> {
        match ty.class.opcode {
            Op::TypeVector => self.get(word(ty, 0)?).and_then(|lane| self.scalar(lane)),
            Op::TypeInt | Op::TypeFloat => {
                Some(Scalar { is_float: ty.class.opcode == Op::TypeFloat, bits: word(ty, 0)? })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Scalar {
    is_float: bool,
    bits: u32,
}

/// The first word of an operand. The emitter does not always give operands their grammar's kind, so only words count.
fn word(instruction: &Instruction, operand: usize) -> Option<Word> {
    instruction.operands.get(operand)?.assemble().first().copied()
}

impl Requirements {
    pub(super) fn add_for_instructions(&mut self, module: &Module, stages: &[Stage]) {
        let definitions = &mut Definitions { module, by_id: Vec::new() };
        for mode in &module.execution_modes {
            self.add_for_mode(mode, stages);
        }
        for annotation in &module.annotations {
            self.add_for_decoration(annotation, stages);
        }
        for block in module.functions.iter().flat_map(|function| &function.blocks) {
            let mut rest = &block.instructions[..];
            while let [instruction, later @ ..] = rest {
                rest = later;
                // Most instructions are older than any that needs a feature.
                if instruction.class.opcode as u32 >= Op::AtomicLoad as u32 {
                    self.add_for_operation(instruction, definitions, stages);
                }
            }
        }
    }

    fn add_for_mode(&mut self, instruction: &Instruction, stages: &[Stage]) -> Option<()> {
        use ExecutionMode::*;
        macro_rules! by_width {
            ($name:literal) => {
                match word(instruction, 2)? {
                    16 => concat!($name, "Float16"),
                    32 => concat!($name, "Float32"),
                    _ => concat!($name, "Float64"),
                }
            };
        }
        match ExecutionMode::from_u32(word(instruction, 1)?)? {
            LocalSizeId => self.need("maintenance4", "VK_KHR_maintenance4"),
            MaximallyReconvergesKHR => self.features.push("shaderMaximalReconvergence"),
            SubgroupUniformControlFlowKHR => self.features.push("shaderSubgroupUniformControlFlow"),
            EarlyAndLateFragmentTestsAMD => self.features.push("shaderEarlyAndLateFragmentTests"),
            DenormPreserve => self.properties.push(by_width!("shaderDenormPreserve")),
            DenormFlushToZero => self.properties.push(by_width!("shaderDenormFlushToZero")),
            SignedZeroInfNanPreserve => self.properties.push(by_width!("shaderSignedZeroInfNanPreserve")),
            RoundingModeRTE => self.properties.push(by_width!("shaderRoundingModeRTE")),
            RoundingModeRTZ => self.properties.push(by_width!("shaderRoundingModeRTZ")),
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR if !stages.contains(&Stage::Compute) => {
                self.properties.push("meshAndTaskShaderDerivatives");
            }
            _ => {}
        }
        Some(())
    }

    fn add_for_decoration(&mut self, instruction: &Instruction, stages: &[Stage]) -> Option<()> {
        if instruction.class.opcode != Op::Decorate || instruction.operands.len() != 3 {
            return None;
        }
        const SHADING_RATE: &str = "VK_KHR_fragment_shading_rate";
        match (Decoration::from_u32(word(instruction, 1)?)?, word(instruction, 2)?) {
            (Decoration::Index, 1) => self.features.push("dualSrcBlend"),
            (Decoration::BuiltIn, builtin) => match BuiltIn::from_u32(builtin)? {
                BuiltIn::ShadingRateKHR => self.need("pipelineFragmentShadingRate", SHADING_RATE),
                BuiltIn::PrimitiveShadingRateKHR => {
                    self.need("primitiveFragmentShadingRate", SHADING_RATE);
                    self.features
                        .extend(stages.contains(&Stage::Mesh).then_some("primitiveFragmentShadingRateMeshShader"));
                }
                _ => {}
            },
            _ => {}
        }
        Some(())
    }

    fn add_for_operation(&mut self, it: &Instruction, definitions: &mut Definitions, stages: &[Stage]) -> Option<()> {
        use Op::*;
        let opcode = it.class.opcode;
        let is_between = |first: Op, last: Op| first as u32 <= opcode as u32 && opcode as u32 <= last as u32;
        match opcode {
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => self.add_for_atomic(it, definitions)?,
            _ if is_between(AtomicLoad, AtomicXor) => self.add_for_atomic(it, definitions)?,
            GroupNonUniformRotateKHR | GroupNonUniformPartitionEXT => self.add_for_lanes(it, definitions)?,
            _ if is_between(GroupNonUniformElect, GroupNonUniformQuadSwap) => {
                let has_quads = |stage: &Stage| matches!(stage, Stage::Fragment | Stage::Compute);
                if is_between(GroupNonUniformQuadBroadcast, GroupNonUniformQuadSwap) && !stages.iter().all(has_quads) {
                    self.properties.push("quadOperationsInAllStages");
                }
                self.add_for_lanes(it, definitions)?;
            }
            ReadClockKHR => {
                let is_device = word(definitions.get(word(it, 0)?)?, 0)? == Scope::Device as u32;
                self.features.push(if is_device { "shaderDeviceClock" } else { "shaderSubgroupClock" });
            }
            TerminateInvocation => self.need("shaderTerminateInvocation", "VK_KHR_shader_terminate_invocation"),
            _ => {}
        }
        Some(())
    }

    /// Only 32-bit scalars, `bool`s and `double`s pass between lanes without a feature.
    fn add_for_lanes(&mut self, instruction: &Instruction, definitions: &mut Definitions) -> Option<()> {
        let ty = match instruction.class.opcode {
            Op::GroupNonUniformAllEqual => definitions.type_of(word(instruction, 1)?)?,
            Op::GroupNonUniformPartitionEXT => definitions.type_of(word(instruction, 0)?)?,
            _ => definitions.get(instruction.result_type?)?,
        };
        let Scalar { is_float, bits } = definitions.scalar(ty)?;
        if bits < 32 || bits == 64 && !is_float {
            self.need("shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types");
        }
        Some(())
    }

    fn add_for_atomic(&mut self, instruction: &Instruction, definitions: &mut Definitions) -> Option<()> {
        let pointer = definitions.type_of(word(instruction, 0)?)?;
        let pointee = definitions.get(word(pointer, 1)?)?;
        let Scalar { is_float, bits } = definitions.scalar(pointee)?;
        let class = StorageClass::from_u32(word(pointer, 0)?)?;
        macro_rules! by_memory {
            ($suffix:literal) => {
                match class {
                    StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => concat!("shaderShared", $suffix),
                    StorageClass::Image => concat!("shaderImage", $suffix),
                    _ => concat!("shaderBuffer", $suffix),
                }
            };
        }
        const FLOAT: &str = "VK_EXT_shader_atomic_float";
        const FLOAT_2: &str = "VK_EXT_shader_atomic_float2";
        let (feature, extension) = match (instruction.class.opcode, bits) {
            (_, 64) if !is_float && class == StorageClass::Image => {
                ("shaderImageInt64Atomics", "VK_EXT_shader_image_atomic_int64")
            }
            (_, 64) if !is_float => (by_memory!("Int64Atomics"), "VK_KHR_shader_atomic_int64"),
            _ if !is_float => return None,
            (Op::AtomicFAddEXT, 16) => (by_memory!("Float16AtomicAdd"), FLOAT_2),
            (Op::AtomicFAddEXT, 32) => (by_memory!("Float32AtomicAdd"), FLOAT),
            (Op::AtomicFAddEXT, _) => (by_memory!("Float64AtomicAdd"), FLOAT),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => (by_memory!("Float16AtomicMinMax"), FLOAT_2),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => (by_memory!("Float32AtomicMinMax"), FLOAT_2),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => (by_memory!("Float64AtomicMinMax"), FLOAT_2),
            (_, 16) => (by_memory!("Float16Atomics"), FLOAT_2),
            (_, 32) => (by_memory!("Float32Atomics"), FLOAT),
            _ => (by_memory!("Float64Atomics"), FLOAT),
        };
        self.need(feature, extension);
        Some(())
    }
}

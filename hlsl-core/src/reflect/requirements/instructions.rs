//! Adds the needs of a module that its capabilities do not tell, from the back end's list of what its instructions do.
//!
//! The rules are those that Vulkan's specification lists under "Runtime SPIR-V Validation".

use spirv::{BuiltIn, ExecutionMode, StorageClass};

use super::{FLOAT_ATOMICS, FLOAT_ATOMICS_2, Requirements};
use crate::back::spirv::survey::{Atomic, AtomicKind, Scalar, Use};
use crate::base::stage::Stage;

const SHADING_RATE: &str = "VK_KHR_fragment_shading_rate";

impl Requirements {
    pub(super) fn add_for_use(&mut self, used: Use, stages: &[Stage]) {
        match used {
            Use::Mode(mode, argument) => self.add_for_mode(mode, argument, stages),
            Use::BuiltIn(BuiltIn::ShadingRateKHR) => self.need("pipelineFragmentShadingRate", SHADING_RATE),
            Use::BuiltIn(BuiltIn::PrimitiveShadingRateKHR) => {
                self.need("primitiveFragmentShadingRate", SHADING_RATE);
                self.features.extend(stages.contains(&Stage::Mesh).then_some("primitiveFragmentShadingRateMeshShader"));
            }
            Use::BuiltIn(_) => {}
            Use::SecondBlendSource => self.features.push("dualSrcBlend"),
            Use::Atomic(atomic) => self.add_for_atomic(atomic),
            // Only 32-bit scalars, `bool`s and `double`s pass between lanes without a feature.
            Use::BetweenLanes(Scalar { bits: 32, .. } | Scalar { bits: 64, is_float: true }) => {}
            Use::BetweenLanes(_) => self.need("shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types"),
            Use::QuadOperation if stages.iter().all(|stage| matches!(stage, Stage::Fragment | Stage::Compute)) => {}
            Use::QuadOperation => self.properties.push("quadOperationsInAllStages"),
            Use::DeviceClock => self.features.push("shaderDeviceClock"),
            Use::SubgroupClock => self.features.push("shaderSubgroupClock"),
            Use::TerminateInvocation => self.need("shaderTerminateInvocation", "VK_KHR_shader_terminate_invocation"),
        }
    }

    fn add_for_mode(&mut self, mode: ExecutionMode, argument: Option<u32>, stages: &[Stage]) {
        use ExecutionMode::*;
        macro_rules! by_width {
            ($name:literal) => {
                match argument {
                    None => return,
                    Some(16) => concat!($name, "Float16"),
                    Some(32) => concat!($name, "Float32"),
                    Some(_) => concat!($name, "Float64"),
                }
            };
        }
        match mode {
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
    }

    fn add_for_atomic(&mut self, Atomic { kind, memory, value: Scalar { is_float, bits } }: Atomic) {
        macro_rules! by_memory {
            ($suffix:literal) => {
                match memory {
                    StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => concat!("shaderShared", $suffix),
                    StorageClass::Image => concat!("shaderImage", $suffix),
                    _ => concat!("shaderBuffer", $suffix),
                }
            };
        }
        let (feature, extension) = match (kind, bits) {
            (_, 64) if !is_float && memory == StorageClass::Image => {
                ("shaderImageInt64Atomics", "VK_EXT_shader_image_atomic_int64")
            }
            (_, 64) if !is_float => (by_memory!("Int64Atomics"), "VK_KHR_shader_atomic_int64"),
            _ if !is_float => return,
            (AtomicKind::FloatAdd, 16) => (by_memory!("Float16AtomicAdd"), FLOAT_ATOMICS_2),
            (AtomicKind::FloatAdd, 32) => (by_memory!("Float32AtomicAdd"), FLOAT_ATOMICS),
            (AtomicKind::FloatAdd, _) => (by_memory!("Float64AtomicAdd"), FLOAT_ATOMICS),
            (AtomicKind::FloatMinMax, 16) => (by_memory!("Float16AtomicMinMax"), FLOAT_ATOMICS_2),
            (AtomicKind::FloatMinMax, 32) => (by_memory!("Float32AtomicMinMax"), FLOAT_ATOMICS_2),
            (AtomicKind::FloatMinMax, _) => (by_memory!("Float64AtomicMinMax"), FLOAT_ATOMICS_2),
            (_, 16) => (by_memory!("Float16Atomics"), FLOAT_ATOMICS_2),
            (_, 32) => (by_memory!("Float32Atomics"), FLOAT_ATOMICS),
            _ => (by_memory!("Float64Atomics"), FLOAT_ATOMICS),
        };
        self.need(feature, extension);
    }
}

//! What naga's SPIR-V reader needs of a module: the capabilities that it knows, and the declarations that it counts on.
//!
//! `passes/target/needs` names what wgpu lacks in the user's terms. The list here catches any capability that it
//! missed.

use spirv::Capability::{self, *};

use super::types::Declarations;
use crate::gpu::number::NumberKind;
use crate::ir::{Handle, Type};

/// Declares the two-lane integer vectors. naga needs them to drop the layer from a coordinate, and panics if they are
/// missing.
pub(super) fn declare_coordinates(out: &mut Declarations) {
    let types = &out.ir.types;
    let is_layered =
        |ty| matches!(types.as_handle(types.innermost(ty)), Some(Handle::Image { kind, .. }) if kind.arrayed);
    if out.ir.globals.iter().any(|(_, global)| is_layered(global.ty)) {
        for kind in [NumberKind::I32, NumberKind::U32] {
            out.ty(Type::vector(kind, 2));
        }
    }
}

pub(super) fn has(capability: Capability) -> bool {
    let types = matches!(
        capability,
        Int16 | Int64 | Float16 | Float64 | StorageBuffer16BitAccess | UniformAndStorageBuffer16BitAccess
    );
    let images = matches!(
        capability,
        ImageQuery | Sampled1D | Image1D | SampledCubeArray | StorageImageExtendedFormats | RuntimeDescriptorArray
    );
    let stages = matches!(
        capability,
        ClipDistance | SampleRateShading | DerivativeControl | Geometry | MultiView | FragmentBarycentricKHR
    );
    let waves = matches!(
        capability,
        GroupNonUniform
            | GroupNonUniformVote
            | GroupNonUniformArithmetic
            | GroupNonUniformBallot
            | GroupNonUniformShuffle
            | GroupNonUniformShuffleRelative
    );
    types || images || stages || waves || matches!(capability, Int64Atomics | AtomicFloat32AddEXT)
}

/// Whether the capability is left out of the module. naga refuses the declaration, though it does what it allows, and
/// SPIR-V's own rules do not ask for it.
pub(super) fn is_implied(capability: Capability) -> bool {
    capability == SampledImageArrayDynamicIndexing
}

//! The capabilities that naga reads.

use spirv::Capability::{self, *};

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

/// naga refuses to be told of it, though it does what it allows, and SPIR-V's own rules do not ask for it.
pub(super) fn is_implied(capability: Capability) -> bool {
    capability == SampledImageArrayDynamicIndexing
}

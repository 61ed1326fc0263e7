//! What a run looks for, and how wide its waves are.

/// A kind of fault that a run can find. All are on at first, except [`Self::SameValueRace`] and [`Self::Nan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// An index past the end of an array, vector or array of descriptors, or an address outside every buffer. Where
    /// this is allowed, a read gives zero and a write is dropped.
    IndexOutOfBounds,
    /// An access past the end of a buffer or image. Where this is allowed, a read gives zero and a write is dropped,
    /// as in Direct3D.
    ResourceOutOfBounds,
    /// A value from unwritten `groupshared` or local memory that reaches a result, a branch or an index. Where this is
    /// allowed, such memory holds zeroes.
    Uninitialized,
    /// A value from an inactive lane that reaches a result, a branch or an index. Where this is allowed, it is zero.
    InactiveLane,
    /// Two invocations access one place, at least one writes, and nothing orders them. Allowing this allows the next
    /// three as well.
    Race,
    /// A race between two lanes of one wave. Allow it for code that relies on a wave running in step.
    RaceWithinWave,
    /// A plain read of what another invocation changes atomically. Allow it where a read serves as an atomic load.
    RaceWithAtomic,
    /// A race between two stores of the same value, which is common and deliberate.
    SameValueRace,
    /// A barrier that only a part of the group reaches. Where this is allowed, it waits for those that do.
    DivergentBarrier,
    /// An integer division or remainder by zero. Where this is allowed, it gives all ones, as in Direct3D.
    DivisionByZero,
    /// More turns of loops in one wave than the step limit.
    StepLimit,
    /// Arithmetic that gives a NaN, which then affects a result, a branch or an index.
    Nan,
}

/// How to run a dispatch.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The lanes in a wave: a power of two from 4 to 128.
    pub wave_size: u32,
    /// How many turns of loops one wave may take.
    pub step_limit: u64,
    /// A bit for each check that is off.
    allowed: u32,
}

impl Default for Settings {
    fn default() -> Self {
        let allowed = 1 << Check::SameValueRace as u32 | 1 << Check::Nan as u32;
        Self { wave_size: 32, step_limit: 1_000_000, allowed }
    }
}

impl Settings {
    /// Turns a check off.
    pub fn allow(&mut self, check: Check) {
        self.allowed |= 1 << check as u32;
    }

    /// Turns a check on.
    pub fn deny(&mut self, check: Check) {
        self.allowed &= !(1 << check as u32);
    }

    pub(crate) fn denies(&self, check: Check) -> bool {
        self.allowed & 1 << check as u32 == 0
    }
}

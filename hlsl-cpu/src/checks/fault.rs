//! Why a run stopped, as numbers. `report` puts it into words.

use super::{AccessKind, Mark};
use crate::input::Check;

pub(crate) type Outcome<T = ()> = Result<T, Box<Fault>>;

pub(crate) enum Stop {
    /// The run could not start, for this reason.
    Refused(String),
    Fault(Box<Fault>),
}

pub(crate) struct Fault {
    pub at: Event,
    pub kind: FaultKind,
}

/// One step of one invocation.
#[derive(Clone, Copy)]
pub(crate) struct Event {
    pub step: usize,
    pub group: u32,
    pub invocation: u32,
}

pub(crate) enum FaultKind {
    Index {
        index: u64,
        length: u64,
        is_resource: bool,
    },
    Descriptor {
        variable: usize,
        index: u64,
        count: usize,
    },
    /// One of an array of descriptors is not of the kind that the shader uses it as.
    WrongDescriptor {
        variable: usize,
        index: u64,
        reason: &'static str,
    },
    Bytes {
        variable: usize,
        end: u64,
        length: usize,
    },
    Address(u64),
    /// One coordinate of a texel, such as "x" or "mip level", is too great.
    Texel {
        variable: usize,
        position: [u32; 3],
        axis: &'static str,
        value: u32,
        limit: u32,
    },
    Undefined {
        source: Mark,
        usage: Usage,
    },
    Race {
        location: Location,
        earlier: Event,
        kinds: [AccessKind; 2],
        check: Check,
        had_barrier: bool,
    },
    /// `absent` did not come. It waits at another barrier, if it has a step.
    Barrier {
        absent: u32,
        other: Option<usize>,
    },
    Division,
    Loop {
        origin: u32,
        limit: u64,
    },
}

impl FaultKind {
    /// What allows it. For an undefined value that was decided when it got its mark.
    pub fn check(&self) -> Option<Check> {
        Some(match *self {
            Self::Index { is_resource: true, .. } | Self::Bytes { .. } | Self::Texel { .. } => {
                Check::ResourceOutOfBounds
            }
            Self::Index { .. } | Self::Descriptor { .. } | Self::Address(_) => Check::IndexOutOfBounds,
            Self::Race { check, .. } => check,
            Self::Barrier { .. } => Check::DivergentBarrier,
            Self::Division => Check::DivisionByZero,
            Self::Loop { .. } => Check::StepLimit,
            Self::WrongDescriptor { .. } | Self::Undefined { .. } => return None,
        })
    }
}

/// The effect that a value has.
#[derive(Clone, Copy)]
pub(crate) enum Usage {
    Result,
    Branch,
    Index,
}

/// A place in memory.
#[derive(Clone, Copy)]
pub(crate) enum Location {
    /// In `groupshared` memory.
    Scalar {
        variable: usize,
        offset: u64,
    },
    Byte {
        variable: usize,
        element: u64,
        offset: u64,
    },
    Texel {
        variable: usize,
        element: u64,
        position: [u32; 3],
    },
    Address(u64),
}

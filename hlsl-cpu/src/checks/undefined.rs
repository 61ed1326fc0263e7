//! Follows undefined values through a shader.
//!
//! Reading unwritten memory is harmless until the value has an effect, and correct shaders often do it. So the value
//! only gets a mark that says where it came from. Arithmetic passes marks on, and the fault comes when one reaches a
//! result, a branch or an index. Values from inactive lanes, and NaNs, are followed in the same way.

/// One scalar of one lane, in a register or in local or `groupshared` memory.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub bits: u64,
    /// A packed [`Mark`], or 0 if the value is defined.
    pub mark: u64,
}

impl Cell {
    pub const ZERO: Self = Self { bits: 0, mark: 0 };
    /// Memory that nothing has written. A load replaces this mark with a real one.
    pub const UNWRITTEN: Self = Self { bits: 0, mark: u64::MAX };
}

/// Where an undefined value came from. The step tells why it is undefined.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub step: usize,
    pub invocation: u32,
    /// The offset that was loaded, the lane that was read, or the index that was used.
    pub detail: u64,
}

const DETAIL_BITS: u32 = 28;
const INVOCATION_BITS: u32 = 12;

impl Mark {
    /// The greatest detail that fits. It stands for any that is greater.
    pub const LARGE: u64 = (1 << DETAIL_BITS) - 1;

    pub fn pack(self) -> u64 {
        ((self.step as u64 + 1) << INVOCATION_BITS | u64::from(self.invocation)) << DETAIL_BITS
            | self.detail.min(Self::LARGE)
    }

    pub fn unpack(mark: u64) -> Self {
        Self {
            step: (mark >> (DETAIL_BITS + INVOCATION_BITS)) as usize - 1,
            invocation: (mark >> DETAIL_BITS) as u32 & ((1 << INVOCATION_BITS) - 1),
            detail: mark & Self::LARGE,
        }
    }
}

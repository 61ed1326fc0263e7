//! HLSL's `bool` and 16-bit float, as buffers hold them.
//!
//! Each converts to and from Rust's `bool` or `f32`, and compares and prints as that value.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// A `bool` in a buffer. It takes four bytes, and any value but zero is true.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bool(u32);

impl Bool {
    /// Converts a `bool` as `From` does, but also works in a constant.
    pub const fn new(value: bool) -> Self {
        Self(value as u32)
    }

    /// The value.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

/// A 16-bit float.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct F16(u16);

impl F16 {
    /// The 16-bit float nearest to `value`.
    pub fn new(value: f32) -> Self {
        Self(half::f16::from_f32(value).to_bits())
    }

    /// The value.
    pub fn get(self) -> f32 {
        half::f16::from_bits(self.0).to_f32()
    }

    /// The float with these bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }
}

macro_rules! stands_for {
    ($stored:ty, $value:ty) => {
        impl From<$value> for $stored {
            fn from(value: $value) -> Self {
                Self::new(value)
            }
        }

        impl From<$stored> for $value {
            fn from(stored: $stored) -> Self {
                stored.get()
            }
        }

        impl PartialEq for $stored {
            fn eq(&self, other: &Self) -> bool {
                self.get() == other.get()
            }
        }

        impl fmt::Debug for $stored {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.get().fmt(f)
            }
        }

        // SAFETY: it is a transparent wrapper of an integer.
        unsafe impl Zeroable for $stored {}
        // SAFETY: it is a transparent wrapper of an integer.
        unsafe impl Pod for $stored {}
    };
}

stands_for!(Bool, bool);
stands_for!(F16, f32);

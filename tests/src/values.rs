//! Compares what a shader computed, and makes seeded inputs.

use std::fmt::Debug;

/// Equality, with a tolerance for floats.
pub trait Close: Debug {
    /// Whether `self` will do where `expected` is right.
    fn is_close(&self, expected: &Self) -> bool;
}

macro_rules! exact {
    ($($ty:ty),*) => {$(
        impl Close for $ty {
            fn is_close(&self, expected: &Self) -> bool {
                self == expected
            }
        }
    )*};
}
exact!(u8, i16, u16, i32, u32, i64, u64);

impl Close for f32 {
    fn is_close(&self, expected: &Self) -> bool {
        self == expected
            || self.is_nan() && expected.is_nan()
            || (self - expected).abs() <= 1e-4 * expected.abs().clamp(1.0, f32::MAX)
    }
}

impl Close for f64 {
    fn is_close(&self, expected: &Self) -> bool {
        self == expected || (self - expected).abs() <= 1e-12 * expected.abs().clamp(1.0, f64::MAX)
    }
}

impl<T: Close, const N: usize> Close for [T; N] {
    fn is_close(&self, expected: &Self) -> bool {
        self.iter().zip(expected).all(|(actual, expected)| actual.is_close(expected))
    }
}

/// Asserts that the two are as long as each other, and close throughout.
#[track_caller]
pub fn assert_close<T: Close>(actual: &[T], expected: &[T]) {
    assert_eq!(actual.len(), expected.len());
    if let Some(index) = actual.iter().zip(expected).position(|(actual, expected)| !actual.is_close(expected)) {
        panic!("value {index} is wrong\n  actual: {actual:?}\nexpected: {expected:?}");
    }
}

/// SplitMix64: the same numbers from the same seed, everywhere.
pub struct Random(pub u64);

impl Random {
    /// A number from 0 to `bound - 1`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

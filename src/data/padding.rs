//! Explicit padding, between the fields of a struct and after the element of a buffer.
//!
//! A `Pod` type may have no implicit padding, so generated structs fill every gap with these. Comparisons ignore it.

use core::fmt;
use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// `N` bytes between the fields of a generated struct. Any two compare as equal.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Padding<const N: usize>([u8; N]);

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

// SAFETY: it is a transparent wrapper of bytes.
unsafe impl<const N: usize> Zeroable for Padding<N> {}
// SAFETY: it is a transparent wrapper of bytes.
unsafe impl<const N: usize> Pod for Padding<N> {}

/// A `T` with padding after it, as a `float3` has in a structured buffer. It dereferences to the `T`.
///
/// `Room` is an array of integers with the size and alignment of the whole.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Padded<T, Room>(super::Array<T, 1, 0, Room>);

impl<T: Pod, Room: Pod> From<T> for Padded<T, Room> {
    fn from(value: T) -> Self {
        Self([value].into())
    }
}

impl<T: Pod, Room: Pod> Deref for Padded<T, Room> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0[0]
    }
}

impl<T: Pod, Room: Pod> DerefMut for Padded<T, Room> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0[0]
    }
}

impl<T: Pod, Room: Pod> Default for Padded<T, Room> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod + PartialEq, Room: Pod> PartialEq for Padded<T, Room> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Pod + fmt::Debug, Room: Pod> fmt::Debug for Padded<T, Room> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

// SAFETY: it is a transparent wrapper of an array, which is `Pod`.
unsafe impl<T: Pod, Room: Pod> Zeroable for Padded<T, Room> {}
// SAFETY: it is a transparent wrapper of an array, which is `Pod`.
unsafe impl<T: Pod, Room: Pod> Pod for Padded<T, Room> {}

//! Arrays whose stride is larger than their element, such as a `float[3]` in a constant buffer.
//!
//! The elements live in an array of integers, so the padding between them is always initialized.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};

/// `N` elements that lie `STRIDE` bytes apart. Make one from a `[T; N]`, or index it.
///
/// `Room` is an array of integers with the size and alignment of the whole.
///
/// ```
/// let mut weights: hlsl::Array<f32, 3, 16, [u32; 12]> = [0.25, 0.5, 0.0].into();
/// weights[2] = 0.25;
/// assert_eq!(weights.to_array(), [0.25, 0.5, 0.25]);
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Array<T, const N: usize, const STRIDE: usize, Room>(Room, PhantomData<T>);

impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> Array<T, N, STRIDE, Room> {
    /// Converts an array as `From` does, but also works in a constant.
    pub const fn new(elements: [T; N]) -> Self {
        const { assert!(N == 0 || (N - 1) * STRIDE + size_of::<T>() <= size_of::<Room>()) };
        let (mut array, mut index): (Self, _) = (super::zeroed(), 0);
        while index < N {
            // SAFETY: the element lies within the room, as has been asserted, and both types are plain bytes.
            unsafe { (&raw mut array.0).byte_add(index * STRIDE).cast::<T>().write_unaligned(elements[index]) };
            index += 1;
        }
        array
    }

    /// The elements.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        (0..N).map(|index| &self[index])
    }

    /// The elements, with nothing between them.
    pub fn to_array(&self) -> [T; N] {
        core::array::from_fn(|index| self[index])
    }

    #[track_caller]
    fn place(index: usize) -> Range<usize> {
        assert!(index < N, "index {index} is past the end of an array of {N}");
        index * STRIDE..index * STRIDE + size_of::<T>()
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> Index<usize> for Array<T, N, STRIDE, Room> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        bytemuck::from_bytes(&bytemuck::bytes_of(&self.0)[Self::place(index)])
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> IndexMut<usize> for Array<T, N, STRIDE, Room> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(&mut self.0)[Self::place(index)])
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> From<[T; N]> for Array<T, N, STRIDE, Room> {
    fn from(elements: [T; N]) -> Self {
        Self::new(elements)
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> Default for Array<T, N, STRIDE, Room> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod + PartialEq, const N: usize, const STRIDE: usize, Room: Pod> PartialEq for Array<T, N, STRIDE, Room> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Pod + fmt::Debug, const N: usize, const STRIDE: usize, Room: Pod> fmt::Debug for Array<T, N, STRIDE, Room> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

// SAFETY: it is a transparent wrapper of a `Pod` type.
unsafe impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> Zeroable for Array<T, N, STRIDE, Room> {}
// SAFETY: it is a transparent wrapper of a `Pod` type.
unsafe impl<T: Pod, const N: usize, const STRIDE: usize, Room: Pod> Pod for Array<T, N, STRIDE, Room> {}

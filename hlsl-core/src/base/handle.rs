//! Typed 32-bit handles, and the dense tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub(crate) trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a handle type.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u32);

        impl $crate::base::handle::Handle for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use handle;

/// `vec![value; count]`, filled by `memcpy`: the macro clones one item at a time at `opt-level = 0`.
pub(crate) fn table<T: Copy>(value: T, count: usize) -> Vec<T> {
    [value].repeat(count)
}

/// A growing list whose items are named by handles of one type.
#[derive(Clone, Debug)]
pub(crate) struct Arena<H, T> {
    items: Vec<T>,
    handles: PhantomData<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), handles: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }
}

// Indexing goes through a slice, which is built in: `Vec`'s own is three calls deep at `opt-level = 0`.
impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    fn index(&self, handle: H) -> &T {
        &self.items.as_slice()[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items.as_mut_slice()[handle.index()]
    }
}

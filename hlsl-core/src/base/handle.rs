//! Typed 32-bit handles, and the arenas that they index.
//!
//! A handle is the index of an item in its arena. Arenas only grow, so a handle stays valid and orders items by when
//! they were added.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// An index that has a type of its own, so that it cannot be used with the wrong arena.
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

/// Does what `vec![value; count]` does, by `memcpy`. At `opt-level = 0`, `vec!` clones one item at a time.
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

    pub fn as_slice(&self) -> &[T] {
        self.items.as_slice()
    }

    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }
}

// Indexing a slice is built into the language. Indexing a `Vec` is three calls deep at `opt-level = 0`.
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

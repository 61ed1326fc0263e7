//! The memory behind buffers and images, and its device addresses.
//!
//! Memory is shared within one thread, as each test has its own. So addresses do not depend on which tests run at once.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::ops::Range;
use std::rc::{Rc, Weak};
use std::vec::Vec;

use bytemuck::Pod;

/// Memories lie this far apart, so that an overrun of one reaches no other. Below the first lie functions' arguments.
const ADDRESS_STEP: u64 = 1 << 40;

std::thread_local! {
    static LAST_ADDRESS: Cell<u64> = const { Cell::new(1 << 48) };
    static ADDRESSED: RefCell<Vec<Weak<Memory>>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Memory {
    pub bytes: RefCell<Vec<u8>>,
    /// It gets one when that is first asked for.
    pub address: OnceCell<u64>,
}

/// Every memory of this thread that has an address. Any shader may reach these.
pub(super) fn addressed() -> Vec<Rc<Memory>> {
    ADDRESSED.with_borrow_mut(|all| {
        all.retain(|memory| memory.strong_count() > 0);
        all.iter().filter_map(Weak::upgrade).collect()
    })
}

/// A [`Buffer`](super::Buffer) without its type, which is what a set holds.
#[derive(Clone)]
pub struct Bytes {
    pub(super) memory: Rc<Memory>,
    pub(super) range: Range<usize>,
}

impl Bytes {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), memory: Rc::new(Memory { bytes: RefCell::new(bytes), address: OnceCell::new() }) }
    }

    #[track_caller]
    pub(super) fn part(&self, part: Range<usize>) -> Self {
        assert!(part.start <= part.end && part.end <= self.range.len(), "bytes {part:?} are not within {self:?}");
        Self { memory: self.memory.clone(), range: self.range.start + part.start..self.range.start + part.end }
    }

    pub(super) fn address(&self) -> u64 {
        let whole = self.memory.address.get_or_init(|| {
            ADDRESSED.with_borrow_mut(|all| all.push(Rc::downgrade(&self.memory)));
            LAST_ADDRESS.replace(LAST_ADDRESS.get() + ADDRESS_STEP)
        });
        whole + self.range.start as u64
    }

    #[track_caller]
    pub(super) fn read<T: Pod>(&self) -> Vec<T> {
        let (length, size) = (self.range.len(), size_of::<T>());
        assert!(length.is_multiple_of(size), "{length} bytes are no whole number of values of {size} bytes");
        let mut values = std::vec![T::zeroed(); length.checked_div(size).unwrap_or(0)];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(&self.memory.bytes.borrow()[self.range.clone()]);
        values
    }

    #[track_caller]
    pub(super) fn write<T: Pod>(&self, values: &[T]) {
        let (length, given) = (self.range.len(), size_of_val(values));
        assert!(length == given, "{given} bytes are given, but there is room for exactly {length}");
        self.memory.bytes.borrow_mut()[self.range.clone()].copy_from_slice(bytemuck::cast_slice(values));
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.range.len())
    }
}

//! A device address that knows what it points to.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

/// The address of a `T` in device memory, as a `vk::BufferPointer<T>` holds it.
///
/// Have your own allocator return these, and the address of another type no longer compiles where a shader takes a
/// `T`. A plain `u64` converts into any.
#[repr(transparent)]
pub struct DeviceAddress<T>(u64, PhantomData<fn() -> T>);

impl<T> DeviceAddress<T> {
    /// The address 0, which by custom points to nothing.
    pub const NULL: Self = Self::new(0);

    /// Wraps `address`, which the caller promises is that of a `T`.
    pub const fn new(address: u64) -> Self {
        Self(address, PhantomData)
    }

    /// The address as a number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The address of the element `count` further on, in an array of `T`.
    #[must_use]
    pub const fn offset(self, count: u64) -> Self {
        Self::new(self.0 + count * size_of::<T>() as u64)
    }

    /// The same address, taken to be that of a `U`.
    pub const fn cast<U>(self) -> DeviceAddress<U> {
        DeviceAddress::new(self.0)
    }
}

impl<T> From<u64> for DeviceAddress<T> {
    fn from(address: u64) -> Self {
        Self::new(address)
    }
}

impl<T> From<DeviceAddress<T>> for u64 {
    fn from(address: DeviceAddress<T>) -> Self {
        address.0
    }
}

// Derives would ask the same of `T`.
impl<T> Copy for DeviceAddress<T> {}

impl<T> Clone for DeviceAddress<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for DeviceAddress<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> PartialEq for DeviceAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for DeviceAddress<T> {}

impl<T> Hash for DeviceAddress<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for DeviceAddress<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

// SAFETY: it is a transparent wrapper of an integer.
unsafe impl<T> Zeroable for DeviceAddress<T> {}
// SAFETY: it is a transparent wrapper of an integer.
unsafe impl<T: 'static> Pod for DeviceAddress<T> {}

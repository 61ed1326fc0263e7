//! Buffers on the CPU, and their way into a generated set.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::vec::Vec;

use bytemuck::Pod;

use super::{Bytes, Cpu, Image};
use crate::data::DeviceAddress;
use crate::format::Format;
use crate::resources::{StorageBuffer, UniformBuffer};

/// A buffer of `T`s, made from a `Vec`, a slice or an array. Its clones share their contents, as handles on a GPU do.
#[derive(Clone)]
pub struct Buffer<T> {
    bytes: Bytes,
    elements: PhantomData<T>,
}

/// A `cbuffer` or `ConstantBuffer` that holds `value`.
pub fn uniform<T: Pod>(value: T) -> UniformBuffer<Cpu, T> {
    UniformBuffer::new(&Buffer::from([value]))
}

impl<T: Pod> Buffer<T> {
    /// A buffer of `length` elements whose bytes are all zero.
    pub fn zeroed(length: usize) -> Self {
        Self { bytes: Bytes::new(std::vec![0; length * size_of::<T>()]), elements: PhantomData }
    }

    /// The buffer as a structured buffer. A buffer of `u32` is a byte-address buffer too, and for any other there is
    /// [`StorageBuffer::into_words`].
    pub fn bind(&self) -> StorageBuffer<Cpu, [T]> {
        StorageBuffer::new(self)
    }

    /// The buffer as one that holds a single value: a counter or a `tbuffer`.
    pub fn bind_one(&self) -> StorageBuffer<Cpu, T> {
        StorageBuffer::new(self)
    }

    /// The buffer as texels of `format`, for a `Buffer` or `RWBuffer`.
    #[track_caller]
    pub fn texels(&self, format: Format) -> Image {
        Image::over(self.bytes.clone(), format)
    }

    /// Some of its elements, as a buffer that shares them.
    #[must_use]
    #[track_caller]
    pub fn slice(&self, elements: Range<usize>) -> Self {
        let bytes = self.bytes.part(elements.start * size_of::<T>()..elements.end * size_of::<T>());
        Self { bytes, elements: PhantomData }
    }

    /// The address of its first element. From now on, and while it lives, every shader that this thread runs can reach
    /// the buffer there.
    pub fn address(&self) -> DeviceAddress<T> {
        self.bytes.address().into()
    }

    /// What it holds now.
    pub fn to_vec(&self) -> Vec<T> {
        self.bytes.read()
    }

    /// Replaces what it holds. It panics unless there are as many `values` as elements.
    #[track_caller]
    pub fn write(&self, values: &[T]) {
        self.bytes.write(values);
    }
}

impl<T: Pod> From<&[T]> for Buffer<T> {
    fn from(values: &[T]) -> Self {
        Self { bytes: Bytes::new(bytemuck::cast_slice(values).to_vec()), elements: PhantomData }
    }
}

impl<T: Pod> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        values[..].into()
    }
}

impl<T: Pod, const N: usize> From<[T; N]> for Buffer<T> {
    fn from(values: [T; N]) -> Self {
        values[..].into()
    }
}

impl<T: Pod> FromIterator<T> for Buffer<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<T> From<&Buffer<T>> for Bytes {
    fn from(buffer: &Buffer<T>) -> Self {
        buffer.bytes.clone()
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_vec().fmt(f)
    }
}

//! What a graphics library must supply, and how a generated descriptor set hands its handles to one.
//!
//! The hidden items are public only so that generated code can name them through `__private`.

use core::fmt;

use crate::layout::DescriptorKind;

/// Keeps other crates from implementing [`Backend`].
#[doc(hidden)]
pub trait Sealed {}

/// A graphics library, by the handles that it binds.
pub trait Backend: Sealed + Copy + fmt::Debug + 'static {
    /// A buffer, or a range of one.
    type Buffer: Clone + fmt::Debug;
    /// A view of an image.
    type Image: Clone + fmt::Debug;
    /// A sampler.
    type Sampler: Clone + fmt::Debug;
    /// A view of a buffer as texels.
    type TexelBuffer: Clone + fmt::Debug;
    /// A top-level acceleration structure.
    type AccelerationStructure: Clone + fmt::Debug;
}

/// A graphics library whose handles are all `()`. It lets a set be named, and checked, without a device.
#[derive(Clone, Copy, Debug)]
pub enum NoBackend {}

impl Sealed for NoBackend {}

impl Backend for NoBackend {
    type Buffer = ();
    type Image = ();
    type Sampler = ();
    type TexelBuffer = ();
    type AccelerationStructure = ();
}

/// A callback that takes each descriptor's binding number, kind and handle.
#[doc(hidden)]
pub type Visit<'a, 'v, B> = dyn FnMut(u32, DescriptorKind, Raw<'a, B>) + 'v;

/// A borrowed handle of any kind.
#[doc(hidden)]
pub enum Raw<'a, B: Backend> {
    Buffer(&'a B::Buffer),
    Image(&'a B::Image),
    Sampler(&'a B::Sampler),
    Combined(&'a B::Image, &'a B::Sampler),
    TexelBuffer(&'a B::TexelBuffer),
    AccelerationStructure(&'a B::AccelerationStructure),
}

/// A field of a descriptor set, which is one resource or an array of them.
#[doc(hidden)]
pub trait Descriptors<B: Backend> {
    fn for_each<'a>(&'a self, binding: u32, visit: &mut Visit<'a, '_, B>);
}

impl<B: Backend, R: Descriptors<B>> Descriptors<B> for &[R] {
    fn for_each<'a>(&'a self, binding: u32, visit: &mut Visit<'a, '_, B>) {
        self.iter().for_each(|element| element.for_each(binding, visit));
    }
}

impl<B: Backend, R: Descriptors<B>, const N: usize> Descriptors<B> for [R; N] {
    fn for_each<'a>(&'a self, binding: u32, visit: &mut Visit<'a, '_, B>) {
        self.iter().for_each(|element| element.for_each(binding, visit));
    }
}

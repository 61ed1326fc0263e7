//! What a graphics library must supply, and how a generated descriptor set hands its handles to one.
//!
//! The hidden items are public only so that generated code can name them through `__private`.

use core::fmt;

use crate::layout::DescriptorKind;

/// A graphics library, by the handles that it binds. Implement it to keep your own handles in generated sets, as a
/// render graph does, and get them back with [`DescriptorSet::visit`](crate::DescriptorSet::visit).
///
/// ```
/// #[derive(Clone, Copy, Debug)]
/// enum Graph {}
///
/// impl hlsl::Backend for Graph {
///     type Buffer = u32;
///     type Image = u32;
///     type Sampler = &'static str;
///     type TexelBuffer = std::convert::Infallible;
///     type AccelerationStructure = std::convert::Infallible;
/// }
/// ```
pub trait Backend: Copy + fmt::Debug + 'static {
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

impl Backend for NoBackend {
    type Buffer = ();
    type Image = ();
    type Sampler = ();
    type TexelBuffer = ();
    type AccelerationStructure = ();
}

/// A borrowed handle of any kind.
#[derive(Debug)]
#[non_exhaustive]
pub enum Handle<'a, B: Backend> {
    /// A uniform or storage buffer.
    Buffer(&'a B::Buffer),
    /// A texture, a storage texture or an input attachment.
    Image(&'a B::Image),
    /// A sampler.
    Sampler(&'a B::Sampler),
    /// A texture and a sampler on one binding.
    Combined(&'a B::Image, &'a B::Sampler),
    /// A uniform or storage texel buffer.
    TexelBuffer(&'a B::TexelBuffer),
    /// An acceleration structure.
    AccelerationStructure(&'a B::AccelerationStructure),
}

// A derive would ask for handles that are `Copy` themselves.
impl<B: Backend> Copy for Handle<'_, B> {}

impl<B: Backend> Clone for Handle<'_, B> {
    fn clone(&self) -> Self {
        *self
    }
}

/// One resource of a set, as it is visited.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Descriptor<'a, B: Backend> {
    /// Its index in its binding's array, or 0 if that is no array.
    pub element: u32,
    /// Its own kind. That is its binding's, unless the binding is [`DescriptorKind::Mutable`].
    pub kind: DescriptorKind,
    /// The library's handle.
    pub handle: Handle<'a, B>,
}

/// A callback that takes each descriptor's kind and handle.
#[doc(hidden)]
pub type Visit<'a, 'v, B> = dyn FnMut(DescriptorKind, Handle<'a, B>) + 'v;

/// A field of a descriptor set, which is one resource or an array of them.
#[doc(hidden)]
pub trait Descriptors<B: Backend>: fmt::Debug {
    fn for_each<'a>(&'a self, visit: &mut Visit<'a, '_, B>);
}

impl<B: Backend, R: Descriptors<B>> Descriptors<B> for &[R] {
    fn for_each<'a>(&'a self, visit: &mut Visit<'a, '_, B>) {
        self.iter().for_each(|element| element.for_each(visit));
    }
}

impl<B: Backend, R: Descriptors<B>, const N: usize> Descriptors<B> for [R; N] {
    fn for_each<'a>(&'a self, visit: &mut Visit<'a, '_, B>) {
        self.iter().for_each(|element| element.for_each(visit));
    }
}

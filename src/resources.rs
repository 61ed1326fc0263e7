//! The field types of generated descriptor sets.
//!
//! Each wraps a graphics library's handle, and records in its type what kind of resource that is and what it holds. So
//! binding the wrong resource fails to compile. Nothing checks the handle itself: `new` takes the caller's word.

use core::fmt;
use core::marker::PhantomData;

use crate::backend::{Backend, Descriptor, Descriptors, Handle, Visit};
use crate::dimension::D2;
use crate::layout::{Binding, DescriptorKind};

/// A generated struct that has a resource for each binding of one set.
pub trait DescriptorSet {
    /// The library whose handles it holds.
    type Backend: Backend;
    /// The set's number.
    const INDEX: u32;
    /// Its bindings, in order.
    const BINDINGS: &'static [Binding];

    /// Calls `visit` with each resource and its binding, in the order of the bindings and of each array's elements.
    ///
    /// ```
    /// use hlsl::DescriptorSet;
    ///
    /// hlsl::hlsl!(mod copy, {
    ///     RWStructuredBuffer<uint> from, to;
    ///     [numthreads(1, 1, 1)] void main() { to[0] = from[0]; }
    /// });
    ///
    /// let set: copy::Set0 = copy::Set0 { from: hlsl::StorageBuffer::new(()), to: hlsl::StorageBuffer::new(()) };
    /// let mut written = Vec::new();
    /// set.visit(|binding, _resource| written.extend(binding.usage.writes.then_some(binding.name)));
    /// assert_eq!(written, ["to"]);
    /// ```
    fn visit<'a>(&'a self, mut visit: impl FnMut(&'static Binding, Descriptor<'a, Self::Backend>)) {
        for (index, binding) in Self::BINDINGS.iter().enumerate() {
            let mut element = 0;
            self.field(index).for_each(&mut |kind, handle| {
                visit(binding, Descriptor { element, kind, handle });
                element += 1;
            });
        }
    }

    /// The field for one of [`Self::BINDINGS`].
    #[doc(hidden)]
    fn field(&self, index: usize) -> &dyn Descriptors<Self::Backend>;
}

macro_rules! resources {
    ($($(#[$doc:meta])* $name:ident<$($parameter:ident $(= $default:ty)?),*>($handle:ident) as $kind:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name<B: Backend, $($parameter: ?Sized $(= $default)?),*> {
            handle: B::$handle,
            contents: PhantomData<($(fn(&$parameter),)*)>,
        }

        impl<B: Backend, $($parameter: ?Sized),*> $name<B, $($parameter),*> {
            /// Wraps `handle`, which the caller promises is of this kind and has these contents.
            pub fn new(handle: impl Into<B::$handle>) -> Self {
                Self { handle: handle.into(), contents: PhantomData }
            }

            /// The library's own handle.
            pub fn handle(&self) -> &B::$handle {
                &self.handle
            }
        }

        impl<B: Backend, $($parameter: ?Sized),*> Clone for $name<B, $($parameter),*> {
            fn clone(&self) -> Self {
                Self::new(self.handle.clone())
            }
        }

        impl<B: Backend<$handle: Copy>, $($parameter: ?Sized),*> Copy for $name<B, $($parameter),*> {}

        impl<B: Backend, $($parameter: ?Sized),*> fmt::Debug for $name<B, $($parameter),*> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.handle).finish()
            }
        }

        impl<B: Backend, $($parameter: ?Sized),*> Descriptors<B> for $name<B, $($parameter),*> {
            fn for_each<'a>(&'a self, visit: &mut Visit<'a, '_, B>) {
                visit(DescriptorKind::$kind, Handle::$handle(&self.handle));
            }
        }

        impl<B: Backend, $($parameter: ?Sized),*> From<$name<B, $($parameter),*>> for AnyResource<B> {
            fn from(resource: $name<B, $($parameter),*>) -> Self {
                Self { kind: DescriptorKind::$kind, handle: Owned::$handle(resource.handle) }
            }
        }
    )*};
}

resources! {
    /// A `cbuffer` or `ConstantBuffer` that holds a `T`.
    UniformBuffer<T>(Buffer) as UniformBuffer;
    /// A storage buffer that holds a `T`: `[Element]` for a structured buffer, `[u32]` for a byte-address buffer,
    /// a struct for a `tbuffer`, and `i32` for a counter.
    StorageBuffer<T>(Buffer) as StorageBuffer;
    /// A texture of dimension `D`, from which the shader reads `f32`, `i32` or `u32`.
    Texture<D = D2, T = f32>(Image) as SampledImage;
    /// A `RWTexture2D` and its like.
    StorageTexture<D = D2, T = f32>(Image) as StorageImage;
    /// A `SubpassInput`.
    InputAttachment<D = D2, T = f32>(Image) as InputAttachment;
    /// A `Buffer`.
    TexelBuffer<T = f32>(TexelBuffer) as UniformTexelBuffer;
    /// A `RWBuffer`.
    StorageTexelBuffer<T = f32>(TexelBuffer) as StorageTexelBuffer;
    /// A `SamplerState`.
    Sampler<>(Sampler) as Sampler;
    /// A `SamplerComparisonState`.
    ComparisonSampler<>(Sampler) as Sampler;
    /// A `RaytracingAccelerationStructure`.
    AccelerationStructure<>(AccelerationStructure) as AccelerationStructure;
}

impl<B: Backend, T> StorageBuffer<B, [T]> {
    /// The same buffer as a `ByteAddressBuffer` takes it, from which the shader can `Load<T>`.
    pub fn into_words(self) -> StorageBuffer<B, [u32]> {
        StorageBuffer::new(self.handle)
    }
}

/// A texture and a sampler on one binding: Vulkan's combined image sampler.
pub struct CombinedTexture<B: Backend, D = D2, T = f32> {
    image: B::Image,
    sampler: B::Sampler,
    contents: PhantomData<fn(&D, &T)>,
}

impl<B: Backend, D, T> CombinedTexture<B, D, T> {
    /// Wraps `image` and `sampler`. The caller promises that the image has this dimension and these texels.
    pub fn new(image: impl Into<B::Image>, sampler: impl Into<B::Sampler>) -> Self {
        Self { image: image.into(), sampler: sampler.into(), contents: PhantomData }
    }
}

impl<B: Backend, D, T> Clone for CombinedTexture<B, D, T> {
    fn clone(&self) -> Self {
        Self::new(self.image.clone(), self.sampler.clone())
    }
}

impl<B: Backend<Image: Copy, Sampler: Copy>, D, T> Copy for CombinedTexture<B, D, T> {}

impl<B: Backend, D, T> fmt::Debug for CombinedTexture<B, D, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CombinedTexture").field(&self.image).field(&self.sampler).finish()
    }
}

impl<B: Backend, D, T> Descriptors<B> for CombinedTexture<B, D, T> {
    fn for_each<'a>(&'a self, visit: &mut Visit<'a, '_, B>) {
        visit(DescriptorKind::CombinedImageSampler, Handle::Combined(&self.image, &self.sampler));
    }
}

impl<B: Backend, D, T> From<CombinedTexture<B, D, T>> for AnyResource<B> {
    fn from(texture: CombinedTexture<B, D, T>) -> Self {
        Self { kind: DescriptorKind::CombinedImageSampler, handle: Owned::Combined(texture.image, texture.sampler) }
    }
}

/// Any resource, for a binding that the shader sees as several types: a descriptor heap, or aliased arrays.
/// Each of the others converts into it.
#[derive(Clone, Debug)]
pub struct AnyResource<B: Backend> {
    kind: DescriptorKind,
    handle: Owned<B>,
}

#[derive(Clone, Debug)]
enum Owned<B: Backend> {
    Buffer(B::Buffer),
    Image(B::Image),
    Sampler(B::Sampler),
    Combined(B::Image, B::Sampler),
    TexelBuffer(B::TexelBuffer),
    AccelerationStructure(B::AccelerationStructure),
}

impl<B: Backend> AnyResource<B> {
    fn handle(&self) -> Handle<'_, B> {
        match &self.handle {
            Owned::Buffer(buffer) => Handle::Buffer(buffer),
            Owned::Image(image) => Handle::Image(image),
            Owned::Sampler(sampler) => Handle::Sampler(sampler),
            Owned::Combined(image, sampler) => Handle::Combined(image, sampler),
            Owned::TexelBuffer(view) => Handle::TexelBuffer(view),
            Owned::AccelerationStructure(scene) => Handle::AccelerationStructure(scene),
        }
    }
}

impl<B: Backend> Descriptors<B> for AnyResource<B> {
    fn for_each<'a>(&'a self, visit: &mut Visit<'a, '_, B>) {
        visit(self.kind, self.handle());
    }
}

/// A resource for one slot of an array of descriptors. Each array of a generated set has a function that makes one,
/// such as `Set1::textures_at(slot, texture)`, and takes only a resource of the array's own type.
#[derive(Clone, Debug)]
pub struct Element<B: Backend> {
    pub(crate) binding: &'static Binding,
    pub(crate) slot: u32,
    pub(crate) resource: AnyResource<B>,
}

impl<B: Backend> Element<B> {
    /// The array's binding.
    pub fn binding(&self) -> &'static Binding {
        self.binding
    }

    /// The resource, with its slot as the `element`.
    pub fn descriptor(&self) -> Descriptor<'_, B> {
        Descriptor { element: self.slot, kind: self.resource.kind, handle: self.resource.handle() }
    }
}

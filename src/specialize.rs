//! How a generated `Specialization` hands its values to a graphics library.
//!
//! The hidden items are public only so that generated code can name them through `__private`.

use crate::data::F16;

/// Values for specialization constants: a generated `Specialization`, or `()` for the shader's defaults.
pub trait Specialize {
    /// Calls `visit` with each constant's id and value.
    #[doc(hidden)]
    fn for_each(&self, visit: &mut dyn FnMut(ConstantId, Constant));
}

impl Specialize for () {
    fn for_each(&self, _: &mut dyn FnMut(ConstantId, Constant)) {}
}

/// The id of a specialization constant. wgpu takes it as text.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct ConstantId {
    pub number: u32,
    pub text: &'static str,
}

/// The value of a specialization constant.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Constant {
    pub bytes: [u8; 8],
    pub size: usize,
    pub number: f64,
}

macro_rules! constants {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Constant {
            fn from(value: $ty) -> Self {
                let mut bytes = [0; 8];
                bytes[..size_of::<$ty>()].copy_from_slice(&value.to_ne_bytes());
                Self { bytes, size: size_of::<$ty>(), number: value as f64 }
            }
        }
    )*};
}
constants!(i16, u16, i32, u32, i64, u64, f32, f64);

impl From<bool> for Constant {
    fn from(value: bool) -> Self {
        u32::from(value).into()
    }
}

impl From<F16> for Constant {
    fn from(value: F16) -> Self {
        Self { number: value.get().into(), ..value.to_bits().into() }
    }
}

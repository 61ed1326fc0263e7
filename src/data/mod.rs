//! The field types of generated structs, for the cases where no plain Rust type has the shader's bytes.
//!
//! Each is `Pod`, and converts from the plain type that a program would write.

mod address;
mod array;
mod compare;
#[cfg(feature = "glam-0-34")]
mod from_glam;
pub mod matrices;
mod matrix;
mod padding;
mod scalars;
pub mod vectors;
#[cfg(feature = "serde")]
mod with_serde;

pub use self::address::DeviceAddress;
pub use self::array::Array;
pub use self::matrix::Matrix;
pub use self::padding::{Padded, Padding};
pub use self::scalars::{Bool, F16};

/// A value whose bytes are all zero. That is the `Default` of a generated struct, but this also works in a constant:
/// `Params { radius: 2.0, ..hlsl::zeroed() }`.
pub const fn zeroed<T: bytemuck::Zeroable>() -> T {
    // SAFETY: the trait promises that zeroes are a value of the type.
    unsafe { core::mem::zeroed() }
}

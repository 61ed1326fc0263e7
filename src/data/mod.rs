//! The field types of generated structs, for the cases where no plain Rust type has the shader's bytes.
//!
//! Each is `Pod`, and converts from the plain type that a program would write.

mod array;
mod matrix;
mod padding;
mod scalars;

pub use self::array::Array;
pub use self::matrix::Matrix;
pub use self::padding::{Padded, Padding};
pub use self::scalars::{Bool, F16};

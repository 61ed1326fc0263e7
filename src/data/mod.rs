//! The types of the fields of generated structs, where Rust has none with the same bytes.

mod array;
mod matrix;
mod padding;
mod scalars;

pub use self::array::Array;
pub use self::matrix::Matrix;
pub use self::padding::{Padded, Padding};
pub use self::scalars::{Bool, F16};

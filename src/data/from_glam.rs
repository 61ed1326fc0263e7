//! Converts between `glam`'s matrices and affine transforms and [`Matrix`], in either storage order.
//!
//! `mul(m, v)` in the shader is `m * v` on the host. So an `Affine3A` is a `float3x4`, or a `float4x4` whose last row is
//! 0, 0, 0, 1.

use glam::{Affine2, Affine3, Affine3A, Mat2, Mat3, Mat3A, Mat4};

use super::Matrix;

macro_rules! conversions {
    ($($glam:ident: $scalar:ty, $rows:literal x $columns:literal $(, or as $square:ident of $size:literal)?;)*) => {$(
        impl<const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize> From<$glam>
            for Matrix<$scalar, $rows, $columns, ROW_MAJOR, STRIDE, LEN>
        {
            fn from(matrix: $glam) -> Self {
                Self::from_columns(matrix.to_cols_array_2d())
            }
        }

        impl<const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize>
            From<Matrix<$scalar, $rows, $columns, ROW_MAJOR, STRIDE, LEN>> for $glam
        {
            fn from(matrix: Matrix<$scalar, $rows, $columns, ROW_MAJOR, STRIDE, LEN>) -> Self {
                Self::from_cols_array_2d(&matrix.columns())
            }
        }

        $(impl<const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize> From<$glam>
            for Matrix<$scalar, $size, $size, ROW_MAJOR, STRIDE, LEN>
        {
            fn from(transform: $glam) -> Self {
                $square::from(transform).into()
            }
        })?
    )*};
}

conversions! {
    Mat2: f32, 2 x 2;
    Mat3: f32, 3 x 3;
    Mat3A: f32, 3 x 3;
    Mat4: f32, 4 x 4;
    Affine2: f32, 2 x 3, or as Mat3 of 3;
    Affine3: f32, 3 x 4, or as Mat4 of 4;
    Affine3A: f32, 3 x 4, or as Mat4 of 4;
}

//! Matrices in either storage order, with any padding between their rows or columns.
//!
//! Conversions and indices never depend on the storage order, so adding `row_major` to a shader changes no host code.

use core::fmt;
use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

/// A matrix of `R` rows and `C` columns, as HLSL counts them: a `float3x4` has three rows.
///
/// It converts from and to an array of columns, so that `mul(m, v)` in the shader is `m * v` on the host, whatever
/// the storage order. Index it with `(row, column)`.
///
/// The other parameters say how it is stored: in `LEN` scalars, with `STRIDE` of them from one row or column to the
/// next. The usual ones have short names in [`matrices`](crate::matrices).
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Matrix<T, const R: usize, const C: usize, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize>(
    [T; LEN],
);

/// Writes `impl` blocks for every `Matrix`, so that each need not repeat the list of parameters.
macro_rules! for_any_matrix {
    ($($(#[$doc:meta])* impl[$($bound:tt)*] $(($($trait:tt)*))? { $($body:tt)* })*) => {$(
        $(#[$doc])*
        impl<T: Pod + $($bound)*, const R: usize, const C: usize, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize>
            $($($trait)* for)? Matrix<T, R, C, ROW_MAJOR, STRIDE, LEN>
        {
            $($body)*
        }
    )*};
}

for_any_matrix! {
    impl[] {
        /// The matrix with these columns, such as `glam`'s `to_cols_array_2d` gives.
        pub const fn from_columns(columns: [[T; R]; C]) -> Self {
            Self::from_scalars(columns.as_flattened(), 1, R)
        }

        /// The matrix with these rows, as an HLSL constructor lists them.
        pub const fn from_rows(rows: [[T; C]; R]) -> Self {
            Self::from_scalars(rows.as_flattened(), C, 1)
        }

        /// Its columns.
        pub fn columns(&self) -> [[T; R]; C] {
            core::array::from_fn(|column| core::array::from_fn(|row| self[(row, column)]))
        }

        /// Its rows.
        pub fn rows(&self) -> [[T; C]; R] {
            core::array::from_fn(|row| core::array::from_fn(|column| self[(row, column)]))
        }

        /// The steps say how far apart two rows and two columns lie in `scalars`.
        const fn from_scalars(scalars: &[T], row_step: usize, column_step: usize) -> Self {
            let (mut matrix, mut index): (Self, _) = (super::zeroed(), 0);
            while index < R * C {
                let (row, column) = (index / C, index % C);
                matrix.0[Self::stored_at(row, column)] = scalars[row * row_step + column * column_step];
                index += 1;
            }
            matrix
        }

        const fn stored_at(row: usize, column: usize) -> usize {
            if ROW_MAJOR { row * STRIDE + column } else { column * STRIDE + row }
        }

        #[track_caller]
        fn place((row, column): (usize, usize)) -> usize {
            assert!(row < R && column < C, "({row}, {column}) is outside a {R}x{C} matrix");
            Self::stored_at(row, column)
        }
    }

    impl[] (Index<(usize, usize)>) {
        type Output = T;

        fn index(&self, index: (usize, usize)) -> &T {
            &self.0[Self::place(index)]
        }
    }

    impl[] (IndexMut<(usize, usize)>) {
        fn index_mut(&mut self, index: (usize, usize)) -> &mut T {
            &mut self.0[Self::place(index)]
        }
    }

    /// The inner arrays are the columns.
    impl[] (From<[[T; R]; C]>) {
        fn from(columns: [[T; R]; C]) -> Self {
            Self::from_columns(columns)
        }
    }

    impl[] (Default) {
        fn default() -> Self {
            Self::zeroed()
        }
    }

    impl[PartialEq] (PartialEq) {
        fn eq(&self, other: &Self) -> bool {
            self.columns() == other.columns()
        }
    }

    /// It prints as an array of columns.
    impl[fmt::Debug] (fmt::Debug) {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.columns().fmt(f)
        }
    }
}

// SAFETY: it is a transparent wrapper of an array of `Pod`.
unsafe impl<T: Pod, const R: usize, const C: usize, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize>
    Zeroable for Matrix<T, R, C, ROW_MAJOR, STRIDE, LEN>
{
}

// SAFETY: it is a transparent wrapper of an array of `Pod`.
unsafe impl<T: Pod, const R: usize, const C: usize, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize> Pod
    for Matrix<T, R, C, ROW_MAJOR, STRIDE, LEN>
{
}

#[cfg(feature = "mint")]
macro_rules! from_mint {
    ($($rows:literal x $columns:literal: $by_columns:ident, $by_rows:ident;)*) => {$(
        from_mint!(@one $rows, $columns, $by_columns, from_columns);
        from_mint!(@one $rows, $columns, $by_rows, from_rows);
    )*};
    (@one $rows:literal, $columns:literal, $mint:ident, $constructor:ident) => {
        impl<T: Pod, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize> From<mint::$mint<T>>
            for Matrix<T, $rows, $columns, ROW_MAJOR, STRIDE, LEN>
        {
            fn from(matrix: mint::$mint<T>) -> Self {
                Self::$constructor(matrix.into())
            }
        }
    };
}

#[cfg(feature = "mint")]
from_mint! {
    2 x 2: ColumnMatrix2, RowMatrix2;
    2 x 3: ColumnMatrix2x3, RowMatrix2x3;
    2 x 4: ColumnMatrix2x4, RowMatrix2x4;
    3 x 2: ColumnMatrix3x2, RowMatrix3x2;
    3 x 3: ColumnMatrix3, RowMatrix3;
    3 x 4: ColumnMatrix3x4, RowMatrix3x4;
    4 x 2: ColumnMatrix4x2, RowMatrix4x2;
    4 x 3: ColumnMatrix4x3, RowMatrix4x3;
    4 x 4: ColumnMatrix4, RowMatrix4;
}

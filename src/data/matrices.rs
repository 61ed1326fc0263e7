//! Short names for the matrices of `f32` that buffers hold.
//!
//! `Float3x4` is HLSL's `float3x4`, with three rows and four columns. It is stored by columns, each of which takes 16
//! bytes. A `RowMajor` one is stored by rows, and a `Tight` one has nothing between its columns or rows.

use super::Matrix;

macro_rules! aliases {
    ($($name:ident: $rows:literal x $columns:literal, $row_major:literal, $stride:literal;)*) => {$(
        #[doc = concat!("A `float", $rows, "x", $columns, "` with a stride of ", $stride, " scalars.")]
        pub type $name = Matrix<f32, $rows, $columns, $row_major, $stride, { $stride * if $row_major { $rows } else { $columns } }>;
    )*};
}

aliases! {
    Float2x2: 2 x 2, false, 4;
    Float2x3: 2 x 3, false, 4;
    Float2x4: 2 x 4, false, 4;
    Float3x2: 3 x 2, false, 4;
    Float3x3: 3 x 3, false, 4;
    Float3x4: 3 x 4, false, 4;
    Float4x2: 4 x 2, false, 4;
    Float4x3: 4 x 3, false, 4;
    Float4x4: 4 x 4, false, 4;
    TightFloat2x2: 2 x 2, false, 2;
    TightFloat2x3: 2 x 3, false, 2;
    TightFloat2x4: 2 x 4, false, 2;
    TightFloat3x2: 3 x 2, false, 3;
    TightFloat3x3: 3 x 3, false, 3;
    TightFloat3x4: 3 x 4, false, 3;
    RowMajorFloat2x2: 2 x 2, true, 4;
    RowMajorFloat2x3: 2 x 3, true, 4;
    RowMajorFloat2x4: 2 x 4, true, 4;
    RowMajorFloat3x2: 3 x 2, true, 4;
    RowMajorFloat3x3: 3 x 3, true, 4;
    RowMajorFloat3x4: 3 x 4, true, 4;
    RowMajorFloat4x2: 4 x 2, true, 4;
    RowMajorFloat4x3: 4 x 3, true, 4;
    RowMajorFloat4x4: 4 x 4, true, 4;
    TightRowMajorFloat2x2: 2 x 2, true, 2;
    TightRowMajorFloat2x3: 2 x 3, true, 3;
    TightRowMajorFloat3x2: 3 x 2, true, 2;
    TightRowMajorFloat3x3: 3 x 3, true, 3;
    TightRowMajorFloat4x2: 4 x 2, true, 2;
    TightRowMajorFloat4x3: 4 x 3, true, 3;
}

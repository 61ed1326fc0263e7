//! `mul(m, v)` in a shader is `m * v` on the host, in both storage orders and on both libraries.

crate::devices::on_both! {
    use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};
    use hlsl_tests::assert_close;

    const V: Vec4 = Vec4::new(1.0, -2.0, 0.5, 3.0);

    fn matrix() -> Mat4 {
        Mat4::from_cols_array(&std::array::from_fn(|index| (index * index % 11) as f32 - 4.0))
    }

    module!(mod products, {
        cbuffer Matrices : register(b0) {
            column_major float4x4 by_columns;
            row_major float4x4 by_rows;
            float3x3 three;
            row_major float2x2 two;
            float3x4 affine;
            row_major float3x4 affine_rows;
            float4 v;
        };
        struct Stored { float4x4 by_columns; row_major float4x4 by_rows; };
        RWStructuredBuffer<Stored> stored : register(u0);
        RWStructuredBuffer<float4> results : register(u1);

        [numthreads(1, 1, 1)] void main() {
            results[0] = mul(by_columns, v);
            results[1] = mul(by_rows, v);
            results[2] = float4(mul(three, v.xyz), 0);
            results[3] = float4(mul(two, v.xy), 0, 0);
            results[4] = float4(mul(affine, v), 0);
            results[5] = float4(mul(affine_rows, v), 0);
            results[6] = mul(stored[0].by_columns, v);
            results[7] = mul(stored[0].by_rows, v);
            uint row = v.x;
            results[8] = by_columns[row];
            stored[1].by_columns = by_rows;
            stored[1].by_rows = by_columns;
            stored[1].by_columns[row] = v;
        }
    });

    #[test]
    fn products_equal_glams() {
        let (m, gpu) = (matrix(), Gpu::new());
        let (three, two) = (Mat3::from_mat4(m), Mat2::from_mat3(Mat3::from_mat4(m)));
        let affine = m.to_cols_array_2d().map(|[x, y, z, _]| [x, y, z]);
        let (by_columns, by_rows) = (mint::ColumnMatrix4::from(m), mint::RowMatrix4::from(m));
        let matrices = products::Matrices::new(m.to_cols_array_2d(), by_columns, three.to_cols_array_2d(), two.to_cols_array_2d(), affine, affine, V);
        let stored = products::Stored { by_columns: by_rows.into(), by_rows: m.to_cols_array_2d().into() };
        let set = products::Set0 { Matrices: gpu.uniform(matrices), stored: gpu.storage(&[stored; 2]), results: gpu.storage(&[[0.0; 4]; 9]) };
        gpu.dispatch(&products::LAYOUT, &products::SHADER, &set);

        let (whole, moved) = (m * V, (m * V).truncate().extend(0.0));
        let (by_three, by_two) = ((three * Vec3::new(V.x, V.y, V.z)).extend(0.0), (two * Vec2::new(V.x, V.y)).extend(0.0).extend(0.0));
        let expected = [whole, whole, by_three, by_two, moved, moved, whole, whole, m.row(1)];
        assert_close(&gpu.read(&set.results), &expected.map(|it| it.to_array()));
        let written = gpu.read(&set.stored)[1];
        assert_eq!(written.by_rows.columns(), m.to_cols_array_2d());
        assert_eq!(Mat4::from_cols_array_2d(&written.by_columns.columns()).transpose(), Mat4::from_cols(m.row(0), V, m.row(2), m.row(3)));
    }
}

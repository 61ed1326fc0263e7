// flags: -T vs_6_0 -fspv-target-env=wgpu
// Each row of the matrix becomes an input of its own.
float4 main(float2x4 rows : ROWS) : SV_Position { return rows[0] + rows[1]; }

const TILE_SIZE: u32 = 8;

hlsl::hlsl!(mod a, defines(N = TILE_SIZE), { [numthreads(N, 1, 1)] void main() {} });
hlsl::hlsl!(mod b, defines(N = crate::TILE_SIZE), { [numthreads(N, 1, 1)] void main() {} });
hlsl::hlsl!(mod c, export(TILE, Light = storage), { [numthreads(1, 1, 1)] void main() {} });
hlsl::hlsl!(mod d, image_formats(target = rgba8unorm), { [numthreads(1, 1, 1)] void main() {} });
hlsl::hlsl!(mod e, image_formats(target = rgb8), { [numthreads(1, 1, 1)] void main() {} });
hlsl::hlsl!(mod f, hit_groups(mesh(hit)), { [shader("raygeneration")] void camera() {} });

fn main() {}

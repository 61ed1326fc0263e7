#![deny(warnings)]

hlsl::hlsl!(mod guessed, {
    RWTexture2D<unorm float4> target;
    [numthreads(1, 1, 1)] void main() { target[uint2(0, 0)] = 1; }
});

hlsl::hlsl!(mod of_integers, image_formats(target = r32uint), {
    RWTexture2D<float> target;
    [numthreads(1, 1, 1)] void main() { target[uint2(0, 0)] = 1; }
});

fn main() {}

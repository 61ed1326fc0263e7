// Edit this while `reload --watch` runs.

struct Picture {
    float2 center;
    float ring_width; // In pixels.
};
[[vk::push_constant]] Picture picture;

[[vk::image_format("rgba8")]] RWTexture2D<float4> canvas;

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float radius = distance(pixel, picture.center) / picture.ring_width;
    float3 color = 0.5 + 0.5 * cos(radius + float3(0, 2, 4));
    canvas[pixel] = float4(color, 1);
}

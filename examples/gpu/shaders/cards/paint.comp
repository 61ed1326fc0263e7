// Paints rings of two colours.
[[vk::constant_id(0)]] const uint rings = 1;

cbuffer Palette { float3 colors[2]; };
RWTexture2D<unorm float4> canvas;

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    float2 size;
    canvas.GetDimensions(size.x, size.y);
    float radius = length((texel + 0.5) / size * 2 - 1);
    canvas[texel] = float4(colors[uint(radius * rings) % 2], 1);
}

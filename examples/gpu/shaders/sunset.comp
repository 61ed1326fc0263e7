cbuffer Scene {
    uint2 size;       // Of the picture, in pixels.
    float sun_radius; // As a part of the picture's height.
    float3 sun_color;
};
RWStructuredBuffer<uint> pixels;

[numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    if (any(at >= size)) return;
    float2 place = (at - size * 0.5) / size.y;
    bool is_sea = place.y > 0.15;
    if (is_sea) place = float2(place.x + 0.02 * sin(at.y * 0.7), 0.3 - place.y);

    float3 color = lerp(float3(0.1, 0.1, 0.4), float3(1, 0.4, 0.2), saturate(place.y + 0.5));
    if (length(place) < sun_radius) color = sun_color;
    if (is_sea) color *= 0.6;

    uint3 bytes = uint3(color * 255);
    pixels[at.y * size.x + at.x] = bytes.r | bytes.g << 8 | bytes.b << 16 | 0xff000000;
}

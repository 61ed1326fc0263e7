// One pass of a Gaussian blur. Each group first loads its row of pixels into shared memory.

#define GROUP_SIZE 64
#define MAX_RADIUS 16

cbuffer Params : register(b0) {
    int2 direction; // (1, 0) blurs across, and (0, 1) down.
    float radius;   // In pixels, up to 16.
    float3 tint;
};

Texture2D<float4> source : register(t0);
[[vk::image_format("rgba8")]] RWTexture2D<float4> blurred : register(u0);

groupshared float4 line_of_pixels[GROUP_SIZE + 2 * MAX_RADIUS];

int2 pixel_at(int along, int across) {
    return direction * along + direction.yx * across;
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
    int2 size;
    source.GetDimensions(size.x, size.y);
    int first = group.x * GROUP_SIZE;
    for (int i = thread; i < GROUP_SIZE + 2 * MAX_RADIUS; i += GROUP_SIZE) {
        line_of_pixels[i] = source[clamp(pixel_at(first + i - MAX_RADIUS, group.y), 0, size - 1)];
    }
    GroupMemoryBarrierWithGroupSync();

    float4 sum = 0;
    float total = 0;
    for (int offset = -MAX_RADIUS; offset <= MAX_RADIUS; ++offset) {
        float weight = exp(-2.0 * offset * offset / max(radius * radius, 0.01));
        sum += weight * line_of_pixels[thread + MAX_RADIUS + offset];
        total += weight;
    }
    int2 pixel = pixel_at(first + thread, group.y);
    if (all(pixel < size)) {
        blurred[pixel] = float4(tint, 1) * sum / total;
    }
}

// flags: -T ps_6_0
// The loop is marked for unrolling, because an offset depends on its counter.
Texture2D image;
SamplerState nearest;

float4 main(float2 uv : UV) : SV_Target {
    float4 sum = 0;
    for (int i = -1; i <= 1; i++)
        sum += image.Sample(nearest, uv, int2(i, 0));
    return sum;
}

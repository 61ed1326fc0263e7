// flags: -T ps_6_0
// Four offsets that are not constants become four gathers.
Texture2D image;
SamplerState nearest;

float4 main(float2 uv : UV, int2 step : STEP) : SV_Target {
    return image.GatherRed(nearest, uv, step, step.yx, int2(0, 0), int2(1, 1));
}

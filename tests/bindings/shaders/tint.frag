float4 main(float level : LEVEL, float3 tint : TINT) : SV_Target {
    return float4(tint, level);
}

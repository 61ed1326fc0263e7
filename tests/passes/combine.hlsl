// flags: -T ps_6_0
float2 main(uint packed : PACKED) : SV_Target {
    return float2(packed >> 8 & 255, packed >> 16) * 2 - 1;
}

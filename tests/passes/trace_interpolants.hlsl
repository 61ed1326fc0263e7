// flags: -T ps_6_0
// The operation takes the input itself, and not its value.
float4 main(float4 tint : TINT) : SV_Target { return EvaluateAttributeCentroid(tint); }

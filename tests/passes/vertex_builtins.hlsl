// flags: -T lib_6_3
// The two stages no longer share a variable.
[shader("vertex")]
float4 corner() : SV_Position { return WaveGetLaneIndex(); }

[shader("pixel")]
float4 shade() : SV_Target { return WaveGetLaneIndex(); }

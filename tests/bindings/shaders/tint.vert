void main(float2 position : POSITION, float4 color : COLOR, out float4 clip : SV_Position, out float2 unused : UNUSED,
          out float4 tint : TINT, out float level : LEVEL) {
    clip = float4(position, 0, 1);
    unused = 9;
    tint = color;
    level = 0.5;
}

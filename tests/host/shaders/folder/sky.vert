float4 main(out float shade : SHADE, out float2 uv : UV) : SV_Position { shade = 1; uv = 0; return 0; }

cbuffer Frame : register(b0, space0) { uint frame_index; };
RWStructuredBuffer<uint> statistics : register(u0, space0);
Texture2D<uint> textures[] : register(t0, space0);

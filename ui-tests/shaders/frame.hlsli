struct Light { float3 direction; float power; };
cbuffer Frame : register(b0) { Light sun; float time; };

cbuffer Frame { float exposure; };

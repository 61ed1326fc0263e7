// flags: -T vs_6_0 -wgsl
// Every point is one pixel anyway.
float4 main([[vk::builtin("PointSize")]] out float size : PSIZE) : SV_Position {
    size = 1;
    return 0;
}

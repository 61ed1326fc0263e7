// One quad patch covers the target. Each channel of a pixel comes by another road through the stages.

struct Input {
    float2 corner : CORNER;
    float weight : WEIGHT;
};

// Declared out of alphabetical order, and on both sides of the patch constants.
struct ControlPoint {
    float weight : WEIGHT;
    float2 corner : CORNER;
};

struct Constants {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float sums[2] : SUM;
};

struct Fragment {
    float4 position : SV_Position;
    float4 color : COLOR;
};

[shader("vertex")]
Input Vertex(uint id : SV_VertexID) {
    Input input = { float2(id & 1, id >> 1) * 2 - 1, id + 1 };
    return input;
}

Constants PatchConstants(InputPatch<Input, 4> inputs, const OutputPatch<ControlPoint, 4> points, uint patch : SV_PrimitiveID) {
    Constants constants = { 3, 3, 3, 3, 5, 5, patch, patch };
    for (uint i = 0; i < 4; i++) {
        constants.sums[0] += inputs[i].weight;
        constants.sums[1] += points[i].weight;
    }
    return constants;
}

[shader("hull")]
[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("PatchConstants")]
ControlPoint Hull(InputPatch<Input, 4> inputs, uint id : SV_OutputControlPointID) {
    ControlPoint output = { inputs[id].weight * 10, inputs[id].corner };
    return output;
}

[shader("domain")]
[domain("quad")]
Fragment Domain(Constants constants, float2 uv : SV_DomainLocation, const OutputPatch<ControlPoint, 4> points) {
    float2 top = lerp(points[0].corner, points[1].corner, uv.x);
    float2 bottom = lerp(points[2].corner, points[3].corner, uv.x);
    Fragment fragment;
    fragment.position = float4(lerp(top, bottom, uv.y), 0, 1);
    fragment.color = float4(uv.x, constants.sums[0], constants.sums[1], constants.edges[2] * constants.inside[1]);
    return fragment;
}

[shader("pixel")]
float4 Pixel(Fragment fragment) : SV_Target {
    return fragment.color;
}

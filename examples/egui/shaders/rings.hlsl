cbuffer Look : register(b0) {
    float3 color;
    float rings;
};

struct Corner {
    float4 clip : SV_Position;
    float2 place : PLACE;
};

// One triangle covers the viewport, which egui sets to the widget's rectangle.
[shader("vertex")]
Corner VSMain(uint vertex : SV_VertexID) {
    float2 place = float2(vertex & 1, vertex >> 1) * 4 - 1;
    Corner corner = { float4(place, 0, 1), place };
    return corner;
}

[shader("pixel")]
float4 PSMain(Corner corner) : SV_Target {
    // The colour button is linear, and egui's target holds gamma-encoded values.
    return float4(pow(color, 1 / 2.2) * frac(rings * length(corner.place)), 1);
}

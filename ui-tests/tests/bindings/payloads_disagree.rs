hlsl::hlsl!(mod rays, {
    struct Color { float3 rgb; };
    struct Shadow { bool is_lit; };
    RaytracingAccelerationStructure scene;

    [shader("raygeneration")]
    void camera() {
        Color color;
        TraceRay(scene, 0, 0xff, 0, 0, 0, (RayDesc)0, color);
    }

    [shader("miss")]
    void sky(inout Shadow shadow) { shadow.is_lit = true; }
});

fn main() {}

struct Particle {
    float2 position;
    float2 velocity;
    float3 color;
};

cbuffer World : register(b0) {
    float2 attractor;
    float time_step;
};

#ifdef SIMULATE
RWStructuredBuffer<Particle> particles : register(u0);

[[vk::constant_id(0)]] const float pull = 1;

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    Particle particle = particles[index];
    float2 away = particle.position - attractor;
    particle.velocity -= time_step * pull * away / (dot(away, away) + 0.01);
    particle.position += time_step * particle.velocity;
    particles[index] = particle;
}
#else
StructuredBuffer<Particle> particles : register(t0);

struct Spark {
    float4 clip : SV_Position;
    float2 corner : CORNER;
    float3 color : COLOR;
};

[shader("vertex")]
Spark VSMain(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Particle particle = particles[instance];
    float2 corner = float2(vertex & 1, vertex >> 1) * 2 - 1;
    Spark spark = { float4(particle.position + 0.012 * corner, 0, 1), corner, particle.color };
    return spark;
}

[shader("pixel")]
float4 PSMain(Spark spark) : SV_Target {
    return float4(spark.color * saturate(1 - length(spark.corner)), 1);
}
#endif

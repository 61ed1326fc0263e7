struct Ball {
    float3 position;
    float3 velocity;
};

cbuffer Physics : register(b0) {
    float3 gravity;
    float time_step;
};
RWStructuredBuffer<Ball> balls : register(u0);

[[vk::constant_id(0)]] const float ground = 0;

[numthreads(4, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    Ball ball = balls[index];
    if (ball.position.y <= ground) return;
    ball.velocity += time_step * gravity;
    ball.position += time_step * ball.velocity;
    ball.position.y = max(ball.position.y, ground);
    balls[index] = ball;
}

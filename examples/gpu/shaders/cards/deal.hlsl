// Draws a textured card for each instance.
struct View {
    float2 scale;
};
[[vk::push_constant]] View view;

Texture2D face;
SamplerState nearest;

struct Card {
    float4 clip : SV_Position;
    float2 uv : TEXCOORD;
};

[shader("vertex")]
Card VSMain(float2 corner : POSITION, float2 center : CENTER, float angle : ANGLE) {
    float2 turned = mul(float2x2(cos(angle), -sin(angle), sin(angle), cos(angle)), corner);
    Card card = { float4((center + turned) * view.scale, 0, 1), corner / 2 + 0.5 };
    return card;
}

[shader("pixel")]
float4 PSMain(Card card) : SV_Target {
    return face.Sample(nearest, card.uv);
}

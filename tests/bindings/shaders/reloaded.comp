cbuffer Params : register(b0) {
    float scale;
    float offset;
};
RWStructuredBuffer<float> values : register(u1);

[numthreads(1, 1, 1)]
void main() {
    values[0] = values[0] * scale + offset;
}

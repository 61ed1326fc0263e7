// flags: -T cs_6_0
// Constants fold, equal expressions are shared, and swizzles join.
RWStructuredBuffer<uint4> data;
static const bool FAST = true;

[numthreads(1, 1, 1)]
void main() {
    uint4 v = data[0];
    if (FAST) v = v.wzyx.yxwz; else v *= 3;
    uint a = v.x * v.y + 1 + 2, b = v.y * v.x;
    data[1] = uint4(a, b, v.z * 1, 6 * 7);
}

#if __has_include("optional.hlsli")
#define VALUE 1
#endif
RWStructuredBuffer<uint> result;
[numthreads(1, 1, 1)] void main() { result[0] = VALUE; }

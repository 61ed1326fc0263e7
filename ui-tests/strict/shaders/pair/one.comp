namespace inner { enum Level { Low }; }
struct Step { static const int VERSION = 2; inner::Level level; };
RWStructuredBuffer<Step> steps;

[numthreads(1, 1, 1)] void main() { steps[0].level = inner::Low; }

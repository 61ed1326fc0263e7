#include "tile.hlsli"

[numthreads(TILE, 1, 1)] void main() {}

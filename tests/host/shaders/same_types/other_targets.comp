#define GLOSSY 2
#define DENSITY density
#define CELL_COUNT 4
#define WEIGHT mass
#include "common.hlsli"

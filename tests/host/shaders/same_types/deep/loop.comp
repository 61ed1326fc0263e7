#define GLOSSY 1
#define DENSITY density
#define CELL_COUNT 4
#define WEIGHT weight
#include "../common.hlsli"

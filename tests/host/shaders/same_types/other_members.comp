#define GLOSSY 1
#define DENSITY thickness
#define CELL_COUNT 8
#define WEIGHT weight
#include "common.hlsli"

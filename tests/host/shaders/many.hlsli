// More constants than a shader takes from its headers unasked.
#define FOUR(name, value) static const uint name##0 = value, name##1 = value + 1, name##2 = value + 2, name##3 = value + 3;
#define SIXTEEN(name, value) FOUR(name##0, value) FOUR(name##1, value + 4) FOUR(name##2, value + 8) FOUR(name##3, value + 12)
SIXTEEN(A, 0) SIXTEEN(B, 16) SIXTEEN(C, 32)
enum Unnamed { Never };
enum Used { Once };
uint unreached() { return B00; }

// flags: -T ps_6_0
// All four lanes are read, and one is selected.
float main(float x : X, uint lane : LANE) : SV_Target { return QuadReadLaneAt(x, lane); }

// flags: -T ps_6_6
// With no `discard`, the answer cannot change while the shader runs.
float main() : SV_Target { return IsHelperLane(); }

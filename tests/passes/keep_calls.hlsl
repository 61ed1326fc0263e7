// flags: -T ps_6_0
// The function loses its mark, because it uses a variable of the entry point.
static float total;

[noinline] void add(float x) { total += x; }

float main(float x : X) : SV_Target {
    add(x);
    return total;
}

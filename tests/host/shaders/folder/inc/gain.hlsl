static const float GAIN = 2; // As main() applies it.

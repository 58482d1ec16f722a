const vec2 STEP = vec2(0.0, 2.0);  // the pass before has halved the rows
#include "crt_glow.inc"

const vec2 STEP = vec2(1.0, 0.0);
#include "crt_glow.inc"

// The light that scatters inside the tube's glass: a wide blur, in steps of STEP source pixels.

INPUT(0, sampler2D, light);

#include "crt.inc"

const float SPREAD = 3.0;  // the standard deviation, in source pixels
const int REACH = int(8.0 / (STEP.x + STEP.y));  // in steps

vec4 shade(vec2 pixel) {
    vec4 sum = vec4(0.0);
    for (int tap = -REACH; tap <= REACH; tap++) {
        vec2 offset = float(tap) * STEP;
        vec3 seen = textureLod(light, pixel * outputSize.zw + offset * sourceSize.zw, 0.0).rgb;
        sum += vec4(seen, 1.0) * gaussian((offset.x + offset.y) / SPREAD);
    }
    return vec4(sum.rgb / sum.a, 1.0);
}

// The light that scatters inside the tube's glass: a wide blur of the beam's.

INPUT(0, sampler2D, beam);

#include "crt.inc"

const float SPREAD = 3.0;  // the standard deviation, in source pixels
const int COLUMNS = 14;
const int ROW_PAIRS = 7;  // one smooth sample takes in two rows

vec4 shade(vec2 pixel) {
    vec2 centre = pixel * outputSize.zw;
    vec4 sum = vec4(0.0);
    for (int pair = 0; pair < ROW_PAIRS; pair++) {
        for (int column = 0; column < COLUMNS; column++) {
            vec2 offset = vec2(column, 2 * pair) - vec2(0.5 * float(COLUMNS - 1), ROW_PAIRS - 1);
            vec3 light = textureLod(beam, centre + offset * sourceSize.zw, 0.0).rgb;
            sum += vec4(light, 1.0) * gaussian(offset.x / SPREAD) * gaussian(offset.y / SPREAD);
        }
    }
    return vec4(sum.rgb / sum.a, 1.0);
}

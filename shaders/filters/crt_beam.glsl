// The light that the beam leaves along each line: the line's pixels, smeared by its round spot.

INPUT(0, sampler2D, picture);

#include "crt.inc"
#include "texels.inc"

const float SOFT_SPOT = 0.62, SHARP_SPOT = 0.26;  // standard deviations, in pixels
// A monitor cannot outshine its white, so white is dimmed by this much to leave room for lines
// and stripes that are brighter than their mean. Darker tones lose far less.
const float HEADROOM = 0.22;

vec4 shade(vec2 pixel) {
    float position = pixel.x * inputSize.x * outputSize.z - 0.5;
    float spot = mix(SOFT_SPOT, SHARP_SPOT, FOCUS);
    vec4 sum = vec4(0.0);
    for (int tap = -1; tap <= 2; tap++) {
        float x = floor(position) + float(tap);
        sum += vec4(toLight(colourAt(ivec2(x, pixel.y))), 1.0) * gaussian((x - position) / spot);
    }
    vec3 light = sum.rgb / sum.a;
    float brightest = max(light.r, max(light.g, light.b));
    return vec4(light * (1.0 - HEADROOM * max(SCANLINES, MASK) * brightest), 1.0);
}

// FSR 1.0's robust contrast-adaptive sharpening: take away as much of the four neighbours
// as can be taken without any channel clipping.

INPUT(0, sampler2D, picture);

#include "texels.inc"

#define SHARPNESS SLIDER(0)

const float STRONGEST = 0.75;  // the four neighbours' weights together
// Keeps a channel that is all black or all white from deciding by its rounding errors.
const float SLACK = 1.0 / 255.0;

vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel);
    vec3 centre = colourAt(at);
    vec3 up = colourAt(at - ivec2(0, 1)), down = colourAt(at + ivec2(0, 1));
    vec3 left = colourAt(at - ivec2(1, 0)), right = colourAt(at + ivec2(1, 0));
    vec3 lowest = min(min(up, down), min(left, right));
    vec3 highest = max(max(up, down), max(left, right));

    vec3 untilBlack = (min(lowest, centre) + SLACK) / (highest + SLACK);
    vec3 untilWhite = (1.0 + SLACK - max(highest, centre)) / (1.0 + SLACK - lowest);
    vec3 room = min(untilBlack, untilWhite);
    float taken = SHARPNESS * min(min(room.r, room.g), min(room.b, STRONGEST));
    return vec4((centre - 0.25 * taken * (up + down + left + right)) / (1.0 - taken), 1.0);
}

// console_down for a picture that has only colours. It is interpolated as the OS sets a screen up:
// both ways, with every pixel anchored at its top left.

INPUT(0, sampler2D, picture);

#include "console.inc"
#include "texels.inc"

vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel);
    int rowBelow = sourceSize.y > TALLEST_FIELD ? at.y >> 1 : (at.y + 1) >> 1;
    ivec3 levels = (levelsAt(ivec2(at.x, at.y >> 1)) + levelsAt(ivec2(at.x, rowBelow))) / 2;
    return vec4(levels, INTERPOLATES_ACROSS) / 255.0;
}

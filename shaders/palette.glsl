// Indexed pixels to colours, at native size. video/reference.py is the same in numpy.

INPUT(0, usampler2D, pixels);
INPUT(1, usampler2D, previousPixels);
INPUT(2, usampler2D, lines);

#include "line.inc"

vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel);
    uint control = lineWord(LINE_CONTROL, at.y);
    uvec3 colour = pixelColour(texelFetch(pixels, at, 0).r, at.y, control);
    if ((lineWord(LINE_FLAGS, at.y) & BLEND_WITH_PREVIOUS) != 0u) {
        colour = (colour + pixelColour(texelFetch(previousPixels, at, 0).r, at.y, control)) >> 1;
    }
    return vec4(vec3(colour) / 255.0, 1.0);
}

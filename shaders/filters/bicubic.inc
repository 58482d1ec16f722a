// Catmull-Rom interpolation along the axis ALONG.

INPUT(0, sampler2D, picture);

#include "texels.inc"

vec4 shade(vec2 pixel) {
    float position = dot(pixel * inputSize.xy * outputSize.zw, vec2(ALONG)) - 0.5;
    float t = fract(position), s = 1.0 - t;
    ivec2 before = ivec2(pixel) * (1 - ALONG) + int(floor(position)) * ALONG;
    vec3 colour = colourAt(before - ALONG) * (-0.5 * t * s * s)
        + colourAt(before) * (1.0 + t * t * (1.5 * t - 2.5))
        + colourAt(before + ALONG) * (1.0 + s * s * (1.5 * s - 2.5))
        + colourAt(before + 2 * ALONG) * (-0.5 * s * t * t);
    return vec4(colour, 1.0);
}

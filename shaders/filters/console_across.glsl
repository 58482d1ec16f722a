// The console's horizontal interpolation, which follows the vertical.

INPUT(0, sampler2D, picture);

#include "console.inc"

const float WIDEST_LINE = 384.0;  // a wider picture has a column for every subpixel already

ivec4 column(int x, int y) {
    ivec2 at = ivec2(clamp(x, 0, int(inputSize.x) - 1), y);
    return ivec4(texelFetch(picture, at, 0) * 255.0 + 0.5);
}

vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel);
    ivec4 left = column((at.x - 1) >> 1, at.y), right = column((at.x + 1) >> 1, at.y);
    bool isInLeft = (at.x & 1) == 1;
    ivec4 own = isInLeft ? left : right;
    ivec3 levels = own.rgb;
    if ((own.a & INTERPOLATES_ACROSS) != 0 && sourceSize.x <= WIDEST_LINE) {
        levels = between(
            left.rgb, left.a & ANCHORED_RIGHT, right.rgb, right.a & ANCHORED_RIGHT, isInLeft);
    }
    return vec4(vec3(levels) / 255.0, 1.0);
}

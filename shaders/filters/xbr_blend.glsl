// xBR's second pass, at four times: each cut paints the share of a subpixel that lies beyond it.

INPUT(0, sampler2D, picture);
INPUT(1, sampler2D, corners);

#include "xbr.inc"

// `p` is the subpixel's centre, from the pixel's centre, with the corner at (0.5, 0.5).
float shareBeyond(int cut, vec2 p) {
    float share = (cut & CUT_TIP) != 0 ? 2.0 * (p.x + p.y) - 1.0 : 0.0;
    share = (cut & CUT_DIAGONAL) != 0 ? 2.0 * (p.x + p.y) - 0.5 : share;
    share = (cut & CUT_SHALLOW) != 0 ? max(share, 2.0 * p.x + 4.0 * p.y - 0.5) : share;
    share = (cut & CUT_STEEP) != 0 ? max(share, 4.0 * p.x + 2.0 * p.y - 0.5) : share;
    return clamp(share, 0.0, 1.0);
}

vec3 cutCorner(vec3 colour, vec2 position, ivec2 corner) {
    vec4 found = texelFetch(corners, 2 * ivec2(position) + corner, 0);
    vec2 p = (fract(position) - 0.5) * turnedTo(corner);
    return mix(colour, found.rgb, shareBeyond(int(found.a * 255.0 + 0.5), p));
}

vec4 shade(vec2 pixel) {
    vec2 position = pixel / 4.0;
    vec3 colour = texelFetch(picture, ivec2(position), 0).rgb;
    colour = cutCorner(colour, position, ivec2(1, 1));
    colour = cutCorner(colour, position, ivec2(1, 0));
    colour = cutCorner(colour, position, ivec2(0, 0));
    colour = cutCorner(colour, position, ivec2(0, 1));
    // Halves are common here, and GPUs differ in how they round them.
    return vec4(floor(colour * 255.0 + 0.501) / 255.0, 1.0);
}

// Hyllian's xBR level 2, first pass: for each corner of each pixel, whether an edge cuts it off,
// at what slope, and the colour beyond the edge.

INPUT(0, sampler2D, picture);

#include "texels.inc"
#include "xbr.inc"
#include "yuv.inc"

const int SIMILAR = 155;  // a distance below which two colours count as one region

struct Pixel {
    ivec3 levels;
    ivec3 yuv;
};

Pixel neighbour(ivec2 at, mat2 turn, int x, int y) {
    ivec3 levels = levelsAt(at + ivec2(turn * vec2(x, y)));
    return Pixel(levels, toYuv(levels));
}

int apart(Pixel a, Pixel b) {
    ivec3 difference = abs(a.yuv - b.yuv);
    return difference.x + difference.y + difference.z;
}

bool similar(Pixel a, Pixel b) {
    return apart(a, b) < SIMILAR;
}

bool differ(Pixel a, Pixel b) {
    return a.levels != b.levels;
}

// The corner of e that touches i is the one in question.
//
//     .  b  c
//     d  e  f  f2
//     g  h  i  i2
//        h3 i3
vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel) >> 1;
    mat2 turn = turnedTo(ivec2(pixel) & 1);
    Pixel b = neighbour(at, turn, 0, -1), c = neighbour(at, turn, 1, -1);
    Pixel d = neighbour(at, turn, -1, 0), e = neighbour(at, turn, 0, 0);
    Pixel f = neighbour(at, turn, 1, 0), f2 = neighbour(at, turn, 2, 0);
    Pixel g = neighbour(at, turn, -1, 1), h = neighbour(at, turn, 0, 1);
    Pixel i = neighbour(at, turn, 1, 1), i2 = neighbour(at, turn, 2, 1);
    Pixel h3 = neighbour(at, turn, 0, 2), i3 = neighbour(at, turn, 1, 2);

    // Colours change less along an edge than across it.
    int along = 4 * apart(h, f) + apart(g, e) + apart(e, c) + apart(h3, i) + apart(i, f2);
    int across = 4 * apart(e, i) + apart(d, h) + apart(h, i3) + apart(b, f) + apart(f, i2);
    if (along > across || !differ(e, f) || !differ(e, h)) {
        return vec4(0.0);
    }

    // Otherwise this is the corner of a square shape, which should stay square.
    bool isSlope = (!similar(f, b) && !similar(h, d))
        || (similar(e, i) && !similar(f, i2) && !similar(h, i3))
        || similar(e, g)
        || similar(e, c);
    int cut = CUT_TIP;
    if (along < across && isSlope) {
        bool isShallow = 2 * apart(f, g) <= apart(h, c) && differ(g, e) && differ(g, d);
        bool isSteep = 2 * apart(h, c) <= apart(f, g) && differ(c, e) && differ(c, b);
        cut = CUT_DIAGONAL | (isShallow ? CUT_SHALLOW : 0) | (isSteep ? CUT_STEEP : 0);
    }
    ivec3 beyond = apart(e, f) <= apart(e, h) ? f.levels : h.levels;
    return vec4(beyond, cut) / 255.0;
}

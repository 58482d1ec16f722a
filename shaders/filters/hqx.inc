// Maxim Stepin's hqx at SCALE times. Which of a pixel's neighbours differ from it, and from each
// other, picks a row and column of the table. scripts/derive-hqx-tables describes the layout.

INPUT(0, sampler2D, picture);
INPUT(1, sampler2D, table);

#include "texels.inc"
#include "yuv.inc"

const ivec3 THRESHOLD = ivec3(48, 7, 6);
const int WHOLE = 16;  // the weights' sum

int bitIfDifferent(int bit, ivec3 a, ivec3 b) {
    return any(greaterThan(abs(a - b), THRESHOLD)) ? 1 << bit : 0;
}

ivec3 yuvAt(ivec2 at, int x, int y) {
    return toYuv(levelsAt(at + ivec2(x, y)));
}

ivec2 caseAt(ivec2 at) {
    ivec3 centre = yuvAt(at, 0, 0);
    ivec3 up = yuvAt(at, 0, -1), right = yuvAt(at, 1, 0);
    ivec3 down = yuvAt(at, 0, 1), left = yuvAt(at, -1, 0);
    int fromCentre = bitIfDifferent(0, centre, yuvAt(at, -1, -1))
        | bitIfDifferent(1, centre, up)
        | bitIfDifferent(2, centre, yuvAt(at, 1, -1))
        | bitIfDifferent(3, centre, left)
        | bitIfDifferent(4, centre, right)
        | bitIfDifferent(5, centre, yuvAt(at, -1, 1))
        | bitIfDifferent(6, centre, down)
        | bitIfDifferent(7, centre, yuvAt(at, 1, 1));
    int fromEachOther = bitIfDifferent(0, up, right)
        | bitIfDifferent(1, right, down)
        | bitIfDifferent(2, down, left)
        | bitIfDifferent(3, left, up);
    return ivec2(fromCentre, fromEachOther);
}

vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel / float(SCALE));
    ivec2 within = ivec2(pixel) - at * SCALE;
    ivec2 outward = sign(2 * within + 1 - SCALE);
    ivec3 weights = ivec3(texelFetch(table, caseAt(at) * SCALE + within, 0).rgb * 255.0 + 0.5);
    ivec3 sum = (WHOLE - weights.r - weights.g - weights.b) * levelsAt(at)
        + weights.r * levelsAt(at + ivec2(outward.x, 0))
        + weights.g * levelsAt(at + ivec2(0, outward.y))
        + weights.b * levelsAt(at + outward);
    return opaque(sum / WHOLE);
}

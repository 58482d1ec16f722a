// McGuire and Gagiu's MMPX: twice the size, with no new colours.
//
// The rules are the same for each quarter of a pixel, turned or mirrored. So each is written once,
// for the quarter that lies one step along both `u` and `v` from the pixel's centre.

INPUT(0, sampler2D, picture);

#include "texels.inc"

ivec2 centre;

// As one number, 0xRRGGBB.
int at(ivec2 offset) {
    ivec3 levels = levelsAt(centre + offset);
    return levels.r << 16 | levels.g << 8 | levels.b;
}

ivec3 levelsOf(int colour) {
    return ivec3(colour >> 16, colour >> 8, colour) & 255;
}

// Where a shape is ambiguous, the darker colour is taken for the foreground.
bool isDarker(int a, int b) {
    ivec3 difference = levelsOf(a) - levelsOf(b);
    return difference.r + difference.g + difference.b < 0;
}

bool allAre(int colour, ivec4 others) {
    return others == ivec4(colour);
}

bool noneIs(int colour, ivec4 others) {
    return all(notEqual(others, ivec4(colour)));
}

// An edge at 45 degrees passes over the quarter.
bool isUnderDiagonal(int own, ivec2 u, ivec2 v) {
    int edge = at(u), corner = at(u + v);
    bool isEdge = edge == at(v) && edge != at(-u) && edge != at(-v);
    bool isLonePixel = own != corner && own != at(u - v) && own != at(v - u);
    bool isBump = corner == edge && own == at(2 * u) && own == at(2 * v);
    return isEdge && !isLonePixel && (isDarker(own, edge) ? own == corner : !isBump);
}

// Two diagonal lines meet at the neighbour `ahead`, and are not part of a chequered pattern.
bool isCrossing(int own, ivec2 ahead, ivec2 side) {
    int line = at(ahead);
    return line != own && line == at(side) && line == at(-side) && line != at(3 * ahead)
        && allAre(own, ivec4(at(ahead + side), at(ahead - side), at(-ahead), at(-2 * ahead)));
}

// The pixel is the tip of a bright triangle that points `ahead`.
bool isTip(int own, ivec2 ahead, ivec2 side) {
    return isDarker(at(ahead), own)
        && allAre(own, ivec4(at(-ahead), at(side - ahead), at(-side - ahead), at(-2 * ahead)))
        && noneIs(own, ivec4(at(side), at(-side), at(ahead + side), at(ahead - side)));
}

// An edge that goes two pixels `along` for each one `across` passes over the quarter.
bool isUnderLongSlope(int own, ivec2 along, ivec2 across) {
    int edge = at(across);
    return edge != own && edge != at(along)
        && allAre(edge, ivec4(edge, at(across + along), at(-along), at(-2 * along)))
        && noneIs(edge, ivec4(
            at(along - across), at(-across), at(-along - across), at(-2 * along - across)));
}

vec4 shade(vec2 pixel) {
    centre = ivec2(pixel) >> 1;
    ivec2 outward = 2 * (ivec2(pixel) & 1) - 1;
    ivec2 u = ivec2(outward.x, 0), v = ivec2(0, outward.y);
    int own = at(ivec2(0));

    // A long slope carries on whatever the quarter next to this one becomes.
    if (isUnderLongSlope(own, u, v)) {
        u = -u;
    } else if (isUnderLongSlope(own, v, u)) {
        v = -v;
    }

    int colour = own;
    if (isCrossing(own, v, u) || isTip(own, v, u)) {
        colour = at(v);
    } else if (isCrossing(own, u, v) || isTip(own, u, v) || isUnderDiagonal(own, u, v)) {
        colour = at(u);
    }
    return opaque(levelsOf(colour));
}

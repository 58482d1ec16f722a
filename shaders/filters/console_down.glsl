// The console's vertical interpolation: each line mixes its own row with the one before it.

INPUT(0, sampler2D, picture);
INPUT(1, usampler2D, pixels);
INPUT(2, usampler2D, previousPixels);
INPUT(3, usampler2D, lines);

#include "../line.inc"
#include "console.inc"
#include "texels.inc"

// The display control word. Pixels that take the fixed CLUT have a second set of these bits.
const uint INTERPOLATE_ACROSS = 1u << 2;
const uint INTERPOLATE_DOWN = 1u << 3;
const uint H_SOURCE_SHIFT = 6u;
const uint V_SOURCE_SHIFT = 8u;
const uint SWAP_H_AND_V = 1u << 10;
const uint WINDOW_SHIFT = 11u;
const uint FROM_THE_PIXEL = 2u;  // a source; 0 and 1 stand for themselves

uint settingsOf(uint pixel, int row) {
    uint control = lineWord(LINE_CONTROL, row);
    return usesFixedClut(pixel, control) ? control >> WINDOW_SHIFT : control;
}

// H and V: which of its four subpixels has the pixel's own colour.
ivec2 anchorOf(uint pixel, int row) {
    uint settings = settingsOf(pixel, row);
    uint h = (settings >> H_SOURCE_SHIFT) & 3u, v = (settings >> V_SOURCE_SHIFT) & 3u;
    uvec2 anchor = uvec2(
        h >= FROM_THE_PIXEL ? pixel & 1u : h, v >= FROM_THE_PIXEL ? pixel >> 15 : v);
    return ivec2((settings & SWAP_H_AND_V) != 0u ? anchor.yx : anchor);
}

uint pixelAt(int x, int row) {
    return texelFetch(pixels, ivec2(x, row), 0).r;
}

// A line of a 24-bit picture has spent its interpolation on mixing its two halves.
bool isBlend(int row) {
    return (lineWord(LINE_FLAGS, row) & BLEND_WITH_PREVIOUS) != 0u;
}

// The line that fetches row r shows output rows 2r - 1 and 2r.
ivec3 levelsOf(int x, int outputRow) {
    int row = (outputRow + 1) >> 1, above = max(row - 1, 0);
    ivec3 repeated = levelsAt(ivec2(x, outputRow >> 1));
    if (sourceSize.y > TALLEST_FIELD || row == int(sourceSize.y)) {
        return repeated;
    }
    uint lower = pixelAt(x, row);
    if ((settingsOf(lower, row) & INTERPOLATE_DOWN) == 0u || isBlend(row) || isBlend(above)) {
        return repeated;
    }
    bool hasOwnRow = (lineWord(LINE_FLAGS, row) & OWN_PREVIOUS_ROW) != 0u;
    uint upper = hasOwnRow ? texelFetch(previousPixels, ivec2(x, row), 0).r : pixelAt(x, above);
    // The hardware keeps two CLUTs, so the upper row has the colours of the line before.
    ivec3 upperLevels = ivec3(pixelColour(upper, above, lineWord(LINE_CONTROL, above)));
    return between(
        upperLevels, anchorOf(upper, above).y,
        levelsAt(ivec2(x, row)), anchorOf(lower, row).y, (outputRow & 1) == 1);
}

vec4 shade(vec2 pixel) {
    ivec2 at = ivec2(pixel);
    int row = at.y >> 1;
    uint own = pixelAt(at.x, row);
    int across = (anchorOf(own, row).x == 1 ? ANCHORED_RIGHT : 0)
        | ((settingsOf(own, row) & INTERPOLATE_ACROSS) != 0u ? INTERPOLATES_ACROSS : 0);
    return vec4(levelsOf(at.x, at.y), across) / 255.0;
}

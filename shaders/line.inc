// How the console's display hardware turns a pixel into a colour, given its line's words.
// The includer declares `lines` first. core/field.py describes the columns.

const int LINE_BACKGROUND = 32;
const int LINE_CONTROL = 33;
const int LINE_FLAGS = 34;

const uint OWN_PREVIOUS_ROW = 1u;
const uint BLEND_WITH_PREVIOUS = 2u;

const uint FIXED_CLUT_ENABLE = 1u << 25;
const uint FIXED_CLUT_REPEATS_TOP_BITS = 1u << 11;
const uint BLUE_LSB_ZERO = 0u;
const uint BLUE_LSB_FROM_GREEN = 1u;

const uint PIXEL_WANTS_FIXED_CLUT = 1u << 15;

uint lineWord(int column, int row) {
    return texelFetch(lines, ivec2(column, row), 0).r;
}

bool usesFixedClut(uint pixel, uint control) {
    return (control & FIXED_CLUT_ENABLE) != 0u && (pixel & PIXEL_WANTS_FIXED_CLUT) != 0u;
}

// Red, green and blue, from 0 to 255.
uvec3 pixelColour(uint pixel, int row, uint control) {
    bool isFixed = usesFixedClut(pixel, control);
    uint blueLsb = (control >> (isFixed ? 15u : 4u)) & 3u;
    uint lowBit = blueLsb == BLUE_LSB_ZERO ? 0u : blueLsb == BLUE_LSB_FROM_GREEN ? pixel >> 5 : pixel;
    uvec3 index = uvec3(pixel >> 10, pixel >> 5, (pixel & ~1u) | (lowBit & 1u)) & 31u;

    // The background follows the table in the line's words, so one look-up serves both.
    ivec3 column = index == uvec3(0u) ? ivec3(LINE_BACKGROUND) : ivec3(index);
    uvec3 fromTable = 255u & uvec3(
        lineWord(column.r, row) >> 16, lineWord(column.g, row) >> 8, lineWord(column.b, row));

    bool repeats = (control & FIXED_CLUT_REPEATS_TOP_BITS) != 0u;
    return isFixed ? (index << 3) | (repeats ? index >> 2 : uvec3(0u)) : fromTable;
}

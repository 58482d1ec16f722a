// How xBR cuts a pixel's corner off. The first pass leaves these bits in alpha for the second.
const int CUT_TIP = 1;  // no more than the very tip
const int CUT_DIAGONAL = 2;  // between the middles of two sides
const int CUT_SHALLOW = 4;  // from the middle of the side ahead, along the whole side beside it
const int CUT_STEEP = 8;  // the same, mirrored in the diagonal

// Every corner is treated as the bottom right one, turned. Times (x, y), this turns an offset.
mat2 turnedTo(ivec2 corner) {
    vec2 outward = vec2(2 * corner - 1);
    vec2 ahead = corner.x == corner.y ? vec2(outward.x, 0.0) : vec2(0.0, outward.y);
    return mat2(ahead, outward - ahead);
}

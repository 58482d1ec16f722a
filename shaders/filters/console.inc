// The console's interpolator, along one axis. A pixel becomes two subpixels. One of them, its
// anchor, has the pixel's own colour; the rest lie on straight lines between anchors.

const float TALLEST_FIELD = 288.0;  // a taller picture has a row for every subpixel already

// What the vertical pass leaves in alpha for the horizontal one.
const int ANCHORED_RIGHT = 1;
const int INTERPOLATES_ACROSS = 2;

// One of the two subpixels where pixels `a` and `b` meet: a's second, or else b's first.
ivec3 between(ivec3 a, int anchorOfA, ivec3 b, int anchorOfB, bool isInA) {
    int span = 2 - anchorOfA + anchorOfB;
    int fromA = (isInA ? 1 : 2) - anchorOfA;
    return (a * (span - fromA) + b * fromA) / span;
}

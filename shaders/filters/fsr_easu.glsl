// FSR 1.0's edge-adaptive spatial upsampling: twelve texels under a kernel like Lanczos's,
// which is turned to lie along the local edge, and is longer and sharper the clearer that edge is.

INPUT(0, sampler2D, picture);

#include "texels.inc"

// The output pixel lies between texels 3, 4, 7 and 8.
//
//        0  1
//     2  3  4  5
//     6  7  8  9
//       10 11
const int TAPS = 12;
const ivec2 OFFSETS[TAPS] = ivec2[](
    ivec2(0, -1), ivec2(1, -1),
    ivec2(-1, 0), ivec2(0, 0), ivec2(1, 0), ivec2(2, 0),
    ivec2(-1, 1), ivec2(0, 1), ivec2(1, 1), ivec2(2, 1),
    ivec2(0, 2), ivec2(1, 2));

const float FAINTEST_GRADIENT = 1.0 / 32768.0;  // squared; a fainter one has no direction
const float SOFT_WINDOW = 0.5, SHARP_WINDOW = 0.21;  // one over the kernel's squared radius

// All that the pixels between the same four texels have in common.
struct Cell {
    ivec2 corner;
    vec3 colours[TAPS];
    vec3 edges[4];  // the gradient, and how clear the edge is, from 0 to 1
    vec3 lowest, highest;
};

// A compute shader shades several pixels in turn, mostly of the same cell.
Cell cell;
bool hasCell = false;

float brightness(int tap) {
    return dot(cell.colours[tap], vec3(0.5, 1.0, 0.5));
}

// A steady ramp is a clear edge. A thin line or noise, which rises and falls again, is none.
vec3 edgeAt(int centre, int left, int right, int up, int down) {
    vec2 before = brightness(centre) - vec2(brightness(left), brightness(up));
    vec2 after = vec2(brightness(right), brightness(down)) - brightness(centre);
    vec2 gradient = before + after;
    vec2 steadiness = min(abs(gradient) / max(max(abs(before), abs(after)), 1.0 / 512.0), 1.0);
    return vec3(gradient, 0.5 * dot(steadiness, steadiness));
}

void readCell(ivec2 corner) {
    cell.corner = corner;
    for (int tap = 0; tap < TAPS; tap++) {
        cell.colours[tap] = colourAt(corner + OFFSETS[tap]);
    }
    cell.edges = vec3[](
        edgeAt(3, 2, 4, 0, 7), edgeAt(4, 3, 5, 1, 8),
        edgeAt(7, 6, 8, 3, 10), edgeAt(8, 7, 9, 4, 11));
    vec3 a = cell.colours[3], b = cell.colours[4], c = cell.colours[7], d = cell.colours[8];
    cell.lowest = min(min(a, b), min(c, d));
    cell.highest = max(max(a, b), max(c, d));
    hasCell = true;
}

// Lanczos's two-lobed kernel, as a polynomial in the squared distance.
float kernel(float squared, float window) {
    float fading = max(1.0 - window * squared, 0.0);
    return (1.0 + squared * (0.25 * squared - 1.25)) * fading * fading;
}

vec4 shade(vec2 pixel) {
    // The kernel jumps at a cell's border, so a pixel on one must go the same way everywhere.
    vec2 scaled = pixel * inputSize.xy - 0.5 * outputSize.xy;
    vec2 corner = floor((scaled + 0.25) * outputSize.zw);
    vec2 within = (scaled - corner * outputSize.xy) * outputSize.zw;
    if (!hasCell || cell.corner != ivec2(corner)) {
        readCell(ivec2(corner));
    }

    vec3 edge = mix(
        mix(cell.edges[0], cell.edges[1], within.x),
        mix(cell.edges[2], cell.edges[3], within.x), within.y);
    float steepness = dot(edge.xy, edge.xy);
    vec2 normal = steepness < FAINTEST_GRADIENT ? vec2(1.0, 0.0) : edge.xy * inversesqrt(steepness);
    float clarity = edge.z * edge.z;
    vec2 across = normal * mix(1.0, 1.0 / max(abs(normal.x), abs(normal.y)), clarity);
    vec2 along = vec2(-normal.y, normal.x) * (1.0 - 0.5 * clarity);
    float window = mix(SOFT_WINDOW, SHARP_WINDOW, clarity);

    // Squared distances in the kernel's own axes are xx * x^2 + xy * x * y + yy * y^2.
    float xx = across.x * across.x + along.x * along.x;
    float yy = across.y * across.y + along.y * along.y;
    float xy = 2.0 * (across.x * across.y + along.x * along.y);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 to = vec2(OFFSETS[tap]) - within;
        float squared = (xx * to.x + xy * to.y) * to.x + yy * to.y * to.y;
        sum += vec4(cell.colours[tap], 1.0) * kernel(squared, window);
    }
    return vec4(clamp(sum.rgb / sum.a, cell.lowest, cell.highest), 1.0);  // no ringing
}

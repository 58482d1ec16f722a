// A frame as the bytes of NV12, four to a texel: rows of luma, then rows of Cb and Cr in turn.
// BT.709, limited range. The input is the viewport, and the bars round it are added here.

INPUT(0, sampler2D, picture);

#define VIEWPORT_CORNER ivec2(SLIDER(0), SLIDER(1))
#define LUMA_ROWS int(SLIDER(2))

const vec3 WEIGHTS = vec3(0.2126, 0.7152, 0.0722);

vec3 colourAt(ivec2 inFrame) {
    ivec2 at = inFrame - VIEWPORT_CORNER;
    ivec2 inside = clamp(at, ivec2(0), ivec2(inputSize.xy) - 1);
    return texelFetch(picture, inside, 0).rgb * float(at == inside);
}

float luma(int x, int y) {
    return (16.0 + 219.0 * dot(colourAt(ivec2(x, y)), WEIGHTS)) / 255.0;
}

// Of the 2x2 pixels with this top left corner.
vec2 chroma(int x, int y) {
    vec3 mean = 0.25 * (colourAt(ivec2(x, y)) + colourAt(ivec2(x + 1, y))
        + colourAt(ivec2(x, y + 1)) + colourAt(ivec2(x + 1, y + 1)));
    vec2 difference = (mean.br - dot(mean, WEIGHTS)) / (1.0 - WEIGHTS.br);
    return (128.0 + 112.0 * difference) / 255.0;
}

vec4 shade(vec2 pixel) {
    int x = 4 * int(pixel.x), y = int(pixel.y);
    if (y < LUMA_ROWS) {
        return vec4(luma(x, y), luma(x + 1, y), luma(x + 2, y), luma(x + 3, y));
    }
    y = 2 * (y - LUMA_ROWS);
    return vec4(chroma(x, y), chroma(x + 2, y));
}

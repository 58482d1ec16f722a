// The input as it is, pixel for pixel.

INPUT(0, sampler2D, picture);

vec4 shade(vec2 pixel) {
    return texelFetch(picture, ivec2(pixel), 0);
}

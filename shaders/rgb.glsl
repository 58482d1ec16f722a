// In place of the palette pass, for a picture that comes as words of 0x00RRGGBB.

INPUT(0, usampler2D, pixels);

vec4 shade(vec2 pixel) {
    uint word = texelFetch(pixels, ivec2(pixel), 0).r;
    return vec4(vec3(uvec3(word >> 16, word >> 8, word) & 255u) / 255.0, 1.0);
}

// Enlarge by the largest whole number that fits, then bilinearly for the rest of the way.
// Texels keep flat middles, and only the pixels on their borders are mixed.

INPUT(0, sampler2D, picture);

vec4 shade(vec2 pixel) {
    vec2 whole = max(floor((outputSize.xy + 0.5) * inputSize.zw), 1.0);
    vec2 flatReach = 0.5 - 0.5 / whole;
    vec2 position = pixel * (inputSize.xy * outputSize.zw);
    vec2 middle = floor(position) + 0.5;
    vec2 offset = position - middle;
    vec2 beyond = offset - clamp(offset, -flatReach, flatReach);
    return textureLod(picture, (middle + whole * beyond) * inputSize.zw, 0.0);
}

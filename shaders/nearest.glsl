// The texel under each pixel's centre.

INPUT(0, sampler2D, picture);

// Too small to move a centre over a border. One that lies on a border goes the same way everywhere.
const float TIE_BREAK = 0.25;

vec4 shade(vec2 pixel) {
    vec2 texel = floor((pixel * inputSize.xy + TIE_BREAK) * outputSize.zw);
    // Lavapipe samples far faster than it fetches.
    return texture(picture, (texel + 0.5) * inputSize.zw);
}

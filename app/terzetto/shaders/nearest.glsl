// The texel under each pixel's centre.

INPUT(0, sampler2D, picture);

// Too small to move a centre over a border. One that lies on a border goes the same way everywhere.
const float TIE_BREAK = 0.25;

vec4 shade(vec2 pixel) {
    return texelFetch(picture, ivec2((pixel * inputSize.xy + TIE_BREAK) * outputSize.zw), 0);
}

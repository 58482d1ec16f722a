// Reading whole texels of input 0, which the includer declares first as `picture`.

vec3 colourAt(ivec2 at) {
    return texelFetch(picture, clamp(at, ivec2(0), ivec2(inputSize.xy) - 1), 0).rgb;
}

// From 0 to 255. Rules that compare colours use these, so that every GPU decides alike.
ivec3 levelsAt(ivec2 at) {
    return ivec3(colourAt(at) * 255.0 + 0.5);
}

vec4 opaque(ivec3 levels) {
    return vec4(vec3(levels) / 255.0, 1.0);
}

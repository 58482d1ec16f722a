// In the order of the sliders in video/filters/__init__.py.
#define SCANLINES SLIDER(0)
#define MASK SLIDER(1)
#define GLOW SLIDER(2)
#define CURVATURE SLIDER(3)
#define FOCUS SLIDER(4)

// Between sRGB and amounts of light, which add up as they do on a tube.
vec3 toLight(vec3 colour) {
    vec3 curve = pow((colour + 0.055) / 1.055, vec3(2.4));
    return mix(curve, colour / 12.92, lessThan(colour, vec3(0.04045)));
}

vec3 fromLight(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return min(curve, 12.92 * light);
}

float gaussian(float deviations) {
    return exp(-0.5 * deviations * deviations);
}

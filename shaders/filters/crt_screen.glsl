// The face of the tube: curved glass, scanlines, glow and an aperture grille.
//
// Moire comes from detail finer than the output's pixels, and from clipping. There is neither
// here: lines and stripes are cosines that fade out before they get too fine, and they only move
// light about within the room that it has, which also keeps every hue.

INPUT(0, sampler2D, beam);
INPUT(1, sampler2D, glow);

#include "crt.inc"

const float TURN = 6.2831853;
const vec2 BULGE = vec2(0.075, 0.1);  // how far the corners are drawn in, at full curvature
const float CORNER_RADIUS = 0.08;  // as a share of the height, likewise
const float VIGNETTE = 0.25;  // the light lost in the corners, likewise
const float SCATTERED = 0.2;  // the share of the light that becomes glow, at most
const float TRIADS_PER_HEIGHT = 360.0;

// Times a wave between -1 and 1, this can be added to the light without leaving black to white.
vec3 room(vec3 light) {
    return light - light * light;
}

// How much of a wave the output's pixels can show without beating against it.
float showable(float pixelsPerCycle) {
    return smoothstep(2.1, 3.0, pixelsPerCycle);
}

// `waves` is the lines' own frequency and twice that. The second makes dim lines thin and bright
// ones broad, as a stronger beam has a wider spot.
vec3 lineLight(float x, float line, vec2 waves) {
    vec3 light = textureLod(beam, vec2(x, (line + 0.5) * inputSize.w), 0.0).rgb;
    return light + room(light) * (waves.x + waves.y * (0.25 - 0.5 * light));
}

vec3 scanlines(vec2 place) {
    float pixelsPerLine = outputSize.y * inputSize.w;
    float position = place.y * inputSize.y - 0.5;
    float upper = floor(position), within = position - upper;
    float wave = cos(TURN * within);
    vec2 waves = SCANLINES * vec2(
        showable(pixelsPerLine) * wave, showable(0.5 * pixelsPerLine) * (2.0 * wave * wave - 1.0));
    float overlap = clamp(1.5 / pixelsPerLine, 0.6, 1.0);  // of neighbouring lines, in lines
    float toLower = smoothstep(0.0, 1.0, (within - 0.5) / overlap + 0.5);
    return mix(lineLight(place.x, upper, waves), lineLight(place.x, upper + 1.0, waves), toLower);
}

// Red, green and blue stripes. They keep to whole output pixels, and so do not curve.
vec3 grille(float x) {
    float pitch = max(3.0, floor(outputSize.y / TRIADS_PER_HEIGHT + 0.499));
    float strength = MASK * smoothstep(1.0, 3.0, outputSize.y / TRIADS_PER_HEIGHT);
    return strength * cos(TURN * (fract(x / pitch) - vec3(1.0, 3.0, 5.0) / 6.0));
}

// How much of the pixel is on the tube's face, a rectangle with round corners.
float onFace(vec2 bent) {
    float radius = 0.5 + CORNER_RADIUS * CURVATURE * outputSize.y;
    vec2 beyond = max((abs(bent) - 1.0) * 0.5 * outputSize.xy + radius, 0.0);
    return clamp(radius + 0.5 - length(beyond), 0.0, 1.0);
}

vec4 shade(vec2 pixel) {
    vec2 centred = 2.0 * pixel * outputSize.zw - 1.0;
    vec2 squared = centred * centred;
    vec2 bent = centred * (1.0 + CURVATURE * BULGE * squared.yx);
    vec2 place = 0.5 * bent + 0.5;

    vec3 light = mix(scanlines(place), textureLod(glow, place, 0.0).rgb, SCATTERED * GLOW);
    light += room(light) * grille(pixel.x);
    light *= onFace(bent) * (1.0 - 0.5 * VIGNETTE * CURVATURE * (squared.x + squared.y));
    return vec4(fromLight(light), 1.0);
}

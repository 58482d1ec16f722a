// What every body can read. A size is (width, height, 1 / width, 1 / height).
PARAMETER_BLOCK Parameters {
    vec4 sourceSize;  // of the palette pass's output
    vec4 inputSize;  // of input 0
    vec4 outputSize;
    vec4 origin;  // for the wrappers: where the output starts in its target, and which way it runs
    vec4 sliders[4];
};

#define SLIDER(n) sliders[(n) / 4][(n) % 4]

// A body defines this. The top left pixel's centre is (0.5, 0.5).
vec4 shade(vec2 pixel);

#version 450
#include "vulkan.inc"

// video/vulkan/pipelines.py has the same group size and binding.
layout(local_size_x = 16, local_size_y = 8) in;
layout(set = 0, binding = 8) writeonly uniform image2D computeTarget;

// Each invocation shades a short column of pixels: as many as it takes to cover the output.
void main() {
    float rows = floor((outputSize.y - 0.5) / float(gl_NumWorkGroups.y * gl_WorkGroupSize.y)) + 1.0;
    vec2 pixel = vec2(gl_GlobalInvocationID.xy) * vec2(1.0, rows) + 0.5;
    float end = pixel.x < outputSize.x ? min(pixel.y + rows, outputSize.y) : 0.0;
    for (; pixel.y < end; pixel.y++) {
        imageStore(computeTarget, ivec2(pixel + origin.xy), shade(pixel));
    }
}

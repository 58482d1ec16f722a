#version 450
#include "vulkan.inc"

// video/vulkan/pipelines.py has the same group size and binding.
layout(local_size_x = 16, local_size_y = 8) in;
layout(set = 0, binding = 8) writeonly uniform image2D computeTarget;

void main() {
    vec2 pixel = vec2(gl_GlobalInvocationID.xy) + 0.5;
    if (all(lessThan(pixel, outputSize.xy))) {
        imageStore(computeTarget, ivec2(pixel + origin.xy), shade(pixel));
    }
}

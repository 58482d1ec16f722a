#version 450
#include "vulkan.inc"
#include "fragment.inc"

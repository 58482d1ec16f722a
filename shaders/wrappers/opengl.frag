#version 330 core
#define PARAMETER_BLOCK layout(std140) uniform
#define INPUT(number, type, name) uniform type name
#include "parameters.inc"
#include "fragment.inc"

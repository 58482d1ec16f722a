#define PARAMETER_BLOCK layout(push_constant) uniform
#define INPUT(number, type, name) layout(set = 0, binding = number) uniform type name
#include "parameters.inc"

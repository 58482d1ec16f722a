#version 450
#define VERTEX gl_VertexIndex
#include "triangle.inc"

#version 330 core
#define VERTEX gl_VertexID
#include "triangle.inc"

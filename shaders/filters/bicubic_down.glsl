const ivec2 ALONG = ivec2(0, 1);
#include "bicubic.inc"

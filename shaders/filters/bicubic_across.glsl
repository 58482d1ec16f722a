const ivec2 ALONG = ivec2(1, 0);
#include "bicubic.inc"

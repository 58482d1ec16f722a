const int SCALE = 4;
#include "hqx.inc"

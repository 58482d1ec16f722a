const int SCALE = 3;
#include "hqx.inc"

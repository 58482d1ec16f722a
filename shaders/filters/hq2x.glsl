const int SCALE = 2;
#include "hqx.inc"

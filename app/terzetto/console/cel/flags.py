"""The named bits of a cel control block (CCB), its preamble, and CECONTROL."""

# The CCB's first word. LCE (bit 15) is ignored: it changes no pixel, and the time very little.
SKIP = 1 << 31
LAST = 1 << 30
NEXT_ABSOLUTE = 1 << 29
SOURCE_ABSOLUTE = 1 << 28
PLUT_ABSOLUTE = 1 << 27
LOAD_SIZE = 1 << 26
LOAD_PERSPECTIVE = 1 << 25
LOAD_PIXC = 1 << 24
LOAD_PLUT = 1 << 23
PREAMBLE_IN_CCB = 1 << 22
LOAD_POSITION = 1 << 21  # YOXY
CLIP_CEL = 1 << 20  # ACSC
CLIP_ROWS = 1 << 19  # ALSC
CLOCKWISE = 1 << 18  # ACW
COUNTER_CLOCKWISE = 1 << 17  # ACCW
DROP_IF_TURNED = 1 << 16  # TWD
BOTH_ENGINES = 1 << 14  # ACE
NO_REGION_FILL = 1 << 12  # MARIA
XOR = 1 << 11  # PXOR
USE_AV = 1 << 10
PACKED = 1 << 9
FORCE_MODE = 1 << 8  # POVER
FORCED_MODE = 1 << 7
VH_FROM_TEXEL = 1 << 6  # PLUTPOS
DRAW_BLACK = 1 << 5  # BGND
TRUE_BLACK = 1 << 4  # NOBLK
PLUT_BANK = 0xF  # PLUTA

# PRE0
UNCODED = 1 << 4
REPEAT_BITS = 1 << 3  # REP8
DEPTHS = (1, 1, 2, 4, 6, 8, 16, 0)  # bits a texel, by the low three bits; games use the illegal 0

# PRE1
NO_SWAP = 1 << 14
LIKE_FRAME_BUFFER = 1 << 11  # LRFORM

# CECONTROL
CONTROL_BITS = 0xFDF0_0000
SWAP_VH = 1 << 27
SUPER_CLIPPING = 1 << 26  # ASCALL
VH_FROM_BUFFER = 1 << 24  # CFBDSUB

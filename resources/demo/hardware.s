@ The addresses and bits of the 3DO that the demo uses.
@
@ Throughout the program a routine takes its arguments from r0 up. Unless it says what it keeps,
@ it may change any register but sp.

        .syntax unified

ONE             = 1 << 16               @ positions and scales are 16.16 fixed point

@ ---- Memory

FIQ_VECTOR      = 0x1C
PAL_FLAG        = 0x38                  @ the loader leaves 1 here on a PAL console
VRAM            = 0x200000
PAGE_BYTES      = 2048

WIDTH           = 320
HEIGHT          = 240
ROW_PAIR_BYTES  = WIDTH * 4             @ a word holds a pixel and the one below it
SCREEN_BYTES    = WIDTH * HEIGHT * 2
SCREEN_PAGES    = SCREEN_BYTES / PAGE_BYTES

SCREEN_A        = VRAM
SCREEN_B        = SCREEN_A + SCREEN_BYTES
BACKDROP        = SCREEN_B + SCREEN_BYTES
DISPLAY_LIST    = BACKDROP + SCREEN_BYTES

@ ---- SPORT moves whole VRAM pages. The address accessed, SPORT + 4 * page, selects one.

SPORT           = 0x03200000
SPORT_COLOUR    = 0x2000
SPORT_FILL      = 0x4000

@ ---- MADAM: DMA, the cel engine and the matrix engine

MADAM           = 0x03300000
MCTL            = 0x008
  CLUTXEN       = 1 << 13               @ fetch the display list
  VSCTXEN       = 1 << 14               @ fetch pixels
  PLAYXEN       = 1 << 15               @ read the controllers once
STATBITS        = 0x028
  SPRON         = 1 << 4
SPRSTRT         = 0x100
SPRCNTU         = 0x108
CECONTROL       = 0x110
REGCTL0         = 0x130                 @ four words: widths, clip, read base, write base
DMA_TO_DSP      = 0x400                 @ four words: address, length, next address, next length
DMA_FROM_DSP    = 0x500
PLAYER_INPUT    = 0x570
PLAYER_LENGTH   = 0x574
PLAYER_OUTPUT   = 0x578
VDL_ADDRESS     = 0x580
NEXT_CCB        = 0x5A4
MATRIX          = 0x600                 @ rows are 16 bytes apart
MATRIX_INPUT    = 0x640
MATRIX_OUTPUT   = 0x660
MATRIX_NUMERATOR = 0x680
MATRIX_STATUS   = 0x7F8
  MATRIX_BUSY   = 1
MATRIX_COMMAND  = 0x7FC
  MATRIX_SWAP   = 0
  MATRIX_MULTIPLY = 2
  MATRIX_PROJECT = 3

@ ---- CLIO: interrupts and the DSP

CLIO            = 0x03400000
VINT1_LINE      = 0x00C
PENDING         = 0x040
PENDING_CLEAR   = 0x044
ENABLE_SET      = 0x048
  VINT1         = 1 << 1
PENDING1_CLEAR  = 0x064
  PLAYER_BUS_DONE = 1 << 0
FIFO_INIT       = 0x300
DMA_ENABLE      = 0x304
  TO_DSP_0      = 1 << 0
  FROM_DSP_0    = 1 << 16
DSP_RESET       = CLIO + 0x17E8
DSP_RUN         = CLIO + 0x17FC
DSP_CODE        = CLIO + 0x2000         @ one 16-bit word in each 32-bit word
DSP_KNOBS       = CLIO + 0x3400

@ ---- ARM60

SUPERVISOR_WITH_FIQ = 0x93

@ Reserves zeroed memory.
        .macro variable name, bytes=4
        .pushsection .bss
        .balign 4
\name:  .space \bytes
        .popsection
        .endm

@ Reads a variable.
        .macro load register, name
        ldr     \register, =\name
        ldr     \register, [\register]
        .endm

@ Writes a variable or a hardware register, through r12.
        .macro store register, name
        ldr     r12, =\name
        str     \register, [r12]
        .endm

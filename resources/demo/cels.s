@ The cel engine. Routines add cel control blocks (CCBs) to a list, and draw_cels runs it.

@ ---- CCB flags

CCB_LAST        = 1 << 30
CCB_ABSOLUTE    = 3 << 27               @ source and PLUT pointers; the next pointer is relative
CCB_LOAD_ALL    = 0x3F << 21            @ size, perspective, PIXC, PLUT, preamble and position
CCB_BOTH_SIDES  = 3 << 17
CCB_ACE         = 1 << 14               @ use both corner engines
CCB_PLUTPOS     = 1 << 6                @ bit 15 of a pixel comes from its texel
CCB_FLAGS       = CCB_ABSOLUTE | CCB_LOAD_ALL | CCB_BOTH_SIDES | CCB_ACE | CCB_PLUTPOS

CCB_HDDX        = 40
CCB_BYTES       = 60
MAX_CELS        = 256

CLEAR_BIT_15    = 0x20500000            @ two settings of CECONTROL; both keep the blue LSB
KEEP_BIT_15     = 0xE0500000
WIDTHS_320      = 0x1414
CLIP            = (HEIGHT - 1) << 16 | (WIDTH - 1)

@ ---- Pixel processor modes. PIXC holds two, and bit 15 of a texel's colour picks the upper one.

EIGHTH          = 1 << 10               @ one step of the texel's multiplier
DIMMEST         = 0x0300                @ texel * 1/8
COPY            = DIMMEST + 7 * EIGHTH
PLUS_CONSTANT   = 1 << 6                @ + the number in bits 5:1
PLUS_SCREEN     = 2 << 6
HALVED          = 1
GLOW            = COPY | PLUS_SCREEN
AVERAGE         = COPY | PLUS_SCREEN | HALVED
UPPER_MODE      = 1 << 16
BOTH_MODES      = UPPER_MODE + 1

@ ---- Sprites: the address of the texels, the cel's two preamble words, and the size

SPRITE_WIDTH    = 12

CODED_8         = 5                     @ a byte for each texel, indexing the cel's palette (PLUT)
UNCODED_16      = 6 | 1 << 4            @ a colour for each texel
KEEP_BLUE_LSB   = 1 << 12
LRFORM          = 1 << 11               @ laid out like a frame buffer

@ Opens a sprite; its texels follow. A row takes whole words, and at least two.
        .macro sprite name, width, height, format=CODED_8, bytes=1
        stride = ((\width) * \bytes + 3) / 4
        clamp   stride, 2, 1024
        .balign 4
\name:  .word   . + 20
        .word   ((\height) - 1) << 6 | \format
        .word   (stride - 2) << 16 | KEEP_BLUE_LSB | ((\width) - 1)
        .word   \width, \height
        .endm

@ One colour, with levels of 0 to 31. Black is transparent.
        .macro colour red, green, blue, flags=0
        .hword  (\flags) | (\red) << 10 | (\green) << 5 | (\blue)
        .endm

        variable cel_count
        variable cel_list, MAX_CELS * CCB_BYTES

        .text

@ Adds a cel. Keeps r0-r11 and returns the CCB's address in r12.
@   r0 sprite       r2, r3 position of the first corner     r8 PIXC
@   r1 palette      r4, r5 step along a row                 r6, r7 step from row to row
add_cel:
        push    {r0, r4, r5, r9-r11, lr}
        ldr     r12, =cel_count
        ldr     r9, [r12]
        add     r10, r9, #1
        str     r10, [r12]
        ldr     r12, =cel_list
        rsb     r9, r9, r9, lsl #4      @ 15 words each
        add     r12, r12, r9, lsl #2
        ldr     r9, =CCB_FLAGS
        mov     r10, #CCB_BYTES - 8     @ the next CCB follows this one
        mov     lr, r12
        stmia   lr!, {r9, r10}
        ldmia   r0, {r0, r10, r11}
        mov     r4, r4, lsl #4          @ the engine wants these two in 12.20
        mov     r5, r5, lsl #4
        stmia   lr!, {r0-r7}
        mov     r4, #0                  @ no perspective
        mov     r5, #0
        stmia   lr, {r4, r5, r8, r10, r11}
        pop     {r0, r4, r5, r9-r11, pc}

@ The same, with r2, r3 at the middle of the cel.
add_centred_cel:
        push    {r2, r3, r9, r10, lr}
        ldr     r9, [r0, #SPRITE_WIDTH]
        ldr     r10, [r0, #SPRITE_WIDTH + 4]
        mul     r12, r4, r9
        mla     r12, r6, r10, r12
        sub     r2, r2, r12, asr #1
        mul     r12, r5, r9
        mla     r12, r7, r10, r12
        sub     r3, r3, r12, asr #1
        bl      add_cel
        pop     {r2, r3, r9, r10, pc}

@ Sets r4-r7 for an upright cel.
        .macro upright across=ONE, down=ONE
        ldr     r4, =\across
        mov     r5, #0
        mov     r6, #0
        ldr     r7, =\down
        .endm

@ Draws the list into the frame buffer at r0, with CECONTROL r1, and empties it.
draw_cels:
        mov     r4, #MADAM
        str     r1, [r4, #CECONTROL]
        ldr     r1, =WIDTHS_320
        str     r1, [r4, #REGCTL0]
        ldr     r1, =CLIP
        str     r1, [r4, #REGCTL0 + 4]
        str     r0, [r4, #REGCTL0 + 8]
        str     r0, [r4, #REGCTL0 + 12]

        ldr     r0, =cel_list
        str     r0, [r4, #NEXT_CCB]
        load    r1, cel_count
        mov     r2, #CCB_BYTES
        mla     r0, r2, r1, r0
        ldr     r1, =CCB_FLAGS | CCB_LAST
        str     r1, [r0, #-CCB_BYTES]
        mov     r0, #0
        store   r0, cel_count

        str     r0, [r4, #SPRSTRT]      @ the CPU stands still while the engine draws
1:      ldr     r1, [r4, #STATBITS]
        tst     r1, #SPRON
        moveq   pc, lr
        str     r0, [r4, #SPRCNTU]      @ an interrupt paused it
        b       1b

        .ltorg

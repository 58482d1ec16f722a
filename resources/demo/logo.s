@ The title, in neon tubes. A texel's brightness comes from its distance to the nearest stroke.

LETTER_WIDTH    = 32
LETTER_HEIGHT   = 40
LETTER_ADVANCE  = 32
LETTERS         = 8
LOGO_Y          = 35

@ Distances are in 8ths of a pixel.
TUBE_RADIUS     = 19
GLOW_RADIUS     = 54

@ Lowers `nearest`, a squared distance from (u, v), to that of a straight stroke.
        .macro stroke x0, y0, x1, y1
        du = u - 8 * \x0
        dv = v - 8 * \y0
        run = \x1 - \x0
        rise = \y1 - \y0
        length = run * run + rise * rise
        along = du * run + dv * rise
        clamp   along, 0, 8*length
        du = du - along * run / length
        dv = dv - along * rise / length
        clamp   nearest, 0, du*du+dv*dv
        .endm

@ The same for a circle, which is pulled apart vertically by twice `stretch`.
        .macro bowl x, y, radius, stretch=0
        du = u - 8 * \x
        dv = v - 8 * \y
        straight = dv
        clamp   straight, -8*\stretch, 8*\stretch
        dv = dv - straight
        square_root du*du+dv*dv
        du = root - 8 * \radius
        clamp   nearest, 0, du*du
        .endm

        .macro strokes_T
        stroke  6, 7, 26, 7
        stroke  16, 7, 16, 33
        .endm

        .macro strokes_E
        stroke  8, 7, 8, 33
        stroke  8, 7, 25, 7
        stroke  8, 20, 21, 20
        stroke  8, 33, 25, 33
        .endm

        .macro strokes_R
        stroke  7, 7, 7, 33
        stroke  7, 7, 18, 7
        stroke  7, 21, 18, 21
        stroke  17, 21, 25, 33
        .if x >= 18
          bowl  18, 14, 7
        .endif
        .endm

        .macro strokes_Z
        stroke  7, 7, 25, 7
        stroke  25, 7, 7, 33
        stroke  7, 33, 25, 33
        .endm

        .macro strokes_O
        bowl    16, 20, 10, 3
        .endm

        .macro neon letter
        sprite  neon_\letter, LETTER_WIDTH, LETTER_HEIGHT
        y = 0
        .rept LETTER_HEIGHT
          x = 0
          .rept LETTER_WIDTH
            u = 8 * x + 4
            v = 8 * y + 4
            nearest = GLOW_RADIUS * GLOW_RADIUS
            strokes_\letter
            square_root nearest
            glow = GLOW_RADIUS - root
            tube = 2 * (TUBE_RADIUS + 4 - root)
            clamp tube, 0, 20
            level = tube + glow * glow / 190
            clamp level, 0, 31
            .byte level
            x = x + 1
          .endr
          y = y + 1
        .endr
        .endm

        .data
        .irpc letter, TERZO
          neon  \letter
        .endr

title:  .irpc letter, TERZETTO
          .word neon_\letter
        .endr

title_lights:                           @ from gold through pink to turquoise
        light   23, 13, 0, 23, 22, 15
        light   23, 10, 1, 23, 21, 16
        light   23, 6, 5, 23, 20, 17
        light   23, 3, 11, 23, 19, 20
        light   17, 4, 19, 22, 19, 23
        light   9, 8, 23, 19, 20, 23
        light   2, 13, 23, 17, 21, 23
        light   0, 18, 19, 16, 23, 22

        .text

@ The letters ride a slow wave. Every eight seconds they spin, one after another.
add_logo:
        push    {lr}
        upright
        mov     r2, #(WIDTH - (LETTERS - 1) * LETTER_ADVANCE) / 2 * ONE
        ldr     r8, =GLOW
        load    r10, time
        mov     r11, #0
1:      ldr     r0, =title
        ldr     r0, [r0, r11, lsl #2]
        ldr     r1, =title_lights
        add     r1, r1, r11, lsl #PALETTE_SHIFT

        sub     r9, r10, r11, lsl #4
        add     r9, r9, r9, lsl #2
        sine    r3, r9
        mov     r3, r3, lsl #3
        add     r3, r3, #LOGO_Y * ONE

        sub     r9, r10, r11, lsl #2
        add     r9, r9, #128
        mov     r9, r9, lsl #23         @ fields since this letter's spin began, of 512
        mov     r9, r9, lsr #23 - 4
        cmp     r9, #TURN
        movhs   r9, #0
        cosine  r4, r9
        mov     r4, r4, lsl #16 - SINE_BITS

        bl      add_centred_cel
        add     r2, r2, #LETTER_ADVANCE * ONE
        add     r11, r11, #1
        cmp     r11, #LETTERS
        bne     1b
        pop     {pc}

        .ltorg

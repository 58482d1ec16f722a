@ The sun, islands, clouds and captions, which are drawn once, and the stars and sea, which move.

@ ---- The sun and its halo, dithered

SUN_RADIUS      = 36
SUN_ALTITUDE    = 20
HALO_RADIUS     = 84
SUN_HEIGHT      = HALO_RADIUS + SUN_ALTITUDE

@ Sets a channel to a mix of the halo's level and the disc's, both in 16ths.
        .macro sun_channel channel, in_halo, in_disc
        \channel = (((\in_halo) * (16 - cover) + (\in_disc) * cover) / 16 + dither) / 16
        .endm

        .data
        sprite  sun, 2*HALO_RADIUS, SUN_HEIGHT, UNCODED_16, 2
        y = 0
        .rept SUN_HEIGHT
          x = 0
          depth = y - (HALO_RADIUS - SUN_RADIUS)        @ below the top of the disc
          clamp depth, 0, SUN_HEIGHT
          .rept 2 * HALO_RADIUS
            u = 16 * (x - HALO_RADIUS) + 8
            v = 16 * (y - HALO_RADIUS) + 8
            square_root u*u+v*v
            cover = 16 * SUN_RADIUS + 8 - root
            clamp cover, 0, 16
            halo = (16 * HALO_RADIUS - root) * 16 / (HALO_RADIUS - SUN_RADIUS)
            clamp halo, 0, 256
            halo = halo * halo / 256
            dither = 8 * ((x ^ y) & 1) + 4 * (y & 1) + 2
            sun_channel red, 16*SKY+halo*12/16, 16*31
            sun_channel green, 16*SKY+halo*4/16, 16*30-depth*7/2
            sun_channel blue, 16*SKY, 16*19-depth*7/2
            colour red, green, blue
            x = x + 1
          .endr
          y = y + 1
        .endr

@ ---- Islands

ISLAND_WIDTH    = 128
ISLAND_HEIGHT   = 28

@ Raises `ground`, in 16ths of a pixel, to a peak's slope.
        .macro peak at, height, slope
        away = x - \at
        .if away < 0
          away = -away
        .endif
        clamp   ground, 16*\height-away*\slope, 16*ISLAND_HEIGHT
        .endm

        sprite  island, ISLAND_WIDTH, ISLAND_HEIGHT
        y = ISLAND_HEIGHT
        .rept ISLAND_HEIGHT
          y = y - 1
          x = 0
          .rept ISLAND_WIDTH
            ground = 0
            peak 22, 12, 9
            peak 44, 27, 13
            peak 56, 22, 9
            peak 76, 18, 10
            peak 94, 9, 5
            cover = (ground - 16 * y + 4) / 8
            clamp cover, 0, 2
            .byte cover
            x = x + 1
          .endr
        .endr

@ The rim is averaged with the sky and the rest is solid.
        .macro rock name, red, green, blue
\name:  colour  0, 0, 0
        colour  \red, \green, \blue, UPPER
        colour  \red, \green, \blue
        .balign 4
        .endm

        rock    far_rock, 5, 4, 9
        rock    near_rock, 2, 2, 6

@ ---- The backdrop

@ The registers r0-r8 for add_cel, with scales in 16ths.
        .macro place sprite, palette, x, y, across, down, pixc
        .word   \sprite, \palette, (\x) * ONE, (\y) * ONE
        .word   (\across) * ONE / 16, 0, 0, (\down) * ONE / 16, \pixc
        .endm

        .macro cloud x, y, across, eighths
        place   wisp, warm_light, \x, \y, \across, 16, (GLOW-(8-\eighths)*EIGHTH)*BOTH_MODES
        .endm

        .macro land palette, x, across, down
        top = HORIZON - ISLAND_HEIGHT * \down / 16
        place   island, \palette, \x, top, \across, \down, AVERAGE*UPPER_MODE+COPY
        .endm

backdrop:
        place   sun, warm_light, WIDTH/2-HALO_RADIUS, HORIZON-SUN_HEIGHT, 16, 16, COPY*BOTH_MODES
        cloud   -20, 96, 32, 2
        cloud   10, 100, 24, 2
        cloud   30, 116, 28, 3
        cloud   200, 88, 28, 2
        cloud   236, 92, 24, 2
        cloud   180, 110, 32, 3
        cloud   226, 114, 20, 3
        land    far_rock, -8, 16, 16
        land    far_rock, 338, -18, 12
        land    near_rock, -46, 16, 12
        land    near_rock, 366, -16, 16
        .word   0

        ink     key_ink, 31, 26, 14
        ink     word_ink, 20, 19, 23

captions:
        pen_x = 99
        pen_y = 62
        text    A_3DO_EMULATOR, word_ink, 9
        pen_x = 32
        pen_y = 227
        text    ARROWS_, key_ink
        text    SAIL____, word_ink
        text    Z_X_C_, key_ink
        text    FIREWORKS____, word_ink
        text    ENTER_, key_ink
        text    SKY, word_ink
        .word   0

@ ---- The sea

REFLECTED_PAIRS = 32
GLINTS          = 30
STARS           = 36

@ Two rows of the frame buffer, as a sprite. add_reflection fills in their address.
row_pair:
        .word   0, UNCODED_16, (WIDTH - 2) << 16 | KEEP_BLUE_LSB | LRFORM | (WIDTH - 1)

@ Where things are scattered: x, then y or a phase, from a fixed pseudo-random sequence.
scatter:
        seed = 11
        .rept 2 * STARS
          seed = (seed * 25173 + 13849) & 0xFFFF
          .byte seed >> 8
        .endr

        .text

draw_backdrop:
        push    {lr}
        bl      clear_backdrop
        ldr     r9, =backdrop
1:      ldmia   r9!, {r0-r8}
        cmp     r0, #0
        beq     2f
        bl      add_cel
        b       1b
2:      ldr     r9, =captions
        bl      add_text
        ldr     r0, =BACKDROP
        ldr     r1, =CLEAR_BIT_15
        pop     {lr}
        b       draw_cels

add_stars:
        push    {lr}
        ldr     r0, =speck
        ldr     r1, =white_light
        upright
        ldr     r9, =scatter
        load    r10, time
        mov     r11, #STARS
1:      ldrb    r2, [r9], #1
        add     r2, r2, r2, lsl #2
        mov     r2, r2, lsl #14         @ 0..319
        ldrb    r8, [r9], #1
        mov     r3, r8, lsl #14
        sub     r3, r3, r8, lsl #11     @ 0..55
        add     r8, r10, r8, lsl #3
        add     r8, r8, r8, lsl #2
        sine    r8, r8
        add     r8, r8, #SINE_ONE
        mov     r8, r8, lsr #SINE_BITS - 1
        ldr     r12, =DIMMEST + EIGHTH + PLUS_SCREEN
        add     r8, r12, r8, lsl #10
        bl      add_cel
        subs    r11, r11, #1
        bne     1b
        pop     {pc}

@ Mirrors all that lies above the horizon, two rows at a time, rippled and fading.
add_reflection:
        push    {lr}
        ldr     r0, =row_pair
        ldr     r1, =white_light
        upright ONE, -ONE
        mov     r3, #HORIZON * ONE
        load    r9, hidden_screen
        ldr     r2, =HORIZON / 2 * ROW_PAIR_BYTES
        add     r9, r9, r2
        load    r10, time
        add     r10, r10, r10, lsl #3   @ the ripple's phase
        mov     r11, #0
1:      sub     r9, r9, #ROW_PAIR_BYTES
        add     r3, r3, #2 * ONE
        sub     r10, r10, #300          @ waves are longer and higher near the viewer
        add     r10, r10, r11, lsl #2
        sine    r2, r10
        add     r8, r11, #3
        mul     r2, r8, r2
        add     r2, r2, #ONE
        mov     r2, r2, asr #17
        add     r2, r9, r2, lsl #2      @ reading from one side leaves no gap at the edge
        str     r2, [r0]
        mov     r2, #0

        @ m/8 of the pixel plus 8 - m dims the picture but leaves SKY as it is.
        add     r12, r11, r11, lsl #1
        mov     r12, r12, lsr #4
        ldr     r8, =DIMMEST + 5 * EIGHTH + PLUS_CONSTANT + (SKY - 6) << 1
        sub     r8, r8, r12, lsl #10
        add     r8, r8, r12, lsl #1
        orr     r8, r8, r8, lsl #16
        bl      add_cel
        add     r11, r11, #1
        cmp     r11, #REFLECTED_PAIRS
        bne     1b
        pop     {pc}

@ Flecks of sunlight that swell and vanish on the water.
add_glints:
        push    {lr}
        ldr     r0, =streak
        ldr     r1, =warm_light
        upright
        ldr     r8, =GLOW - 3 * EIGHTH
        ldr     r9, =scatter
        load    r10, time
        mov     r11, #0
1:      ldrb    r2, [r9], #1
        sub     r2, r2, #128
        add     r3, r11, #14
        mul     r2, r3, r2
        mov     r2, r2, lsl #10
        add     r2, r2, #WIDTH / 2 * ONE
        mov     r3, r11, lsl #17
        add     r3, r3, #(HORIZON + 4) * ONE
        ldrb    r4, [r9], #1
        add     r4, r10, r4, lsl #1
        add     r4, r4, r4, lsl #2
        sine    r4, r4
        movs    r4, r4, lsl #3
        blpl    add_centred_cel
        add     r11, r11, #1
        cmp     r11, #GLINTS
        bne     1b
        pop     {pc}

        .ltorg

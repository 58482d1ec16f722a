@ Arithmetic for the assembler, which works out every table and picture, and the sine table.

@ Limits a symbol to a range.
        .macro clamp symbol, low, high
        .if \symbol < (\low)
          \symbol = \low
        .elseif \symbol > (\high)
          \symbol = \high
        .endif
        .endm

@ Sets `root` to a square root, by Newton's method. Good for roots up to 2048.
        .macro square_root square
        radicand = \square
        root = 32 + radicand / 2048
        .rept 6
          root = (root + radicand / root + 1) / 2
        .endr
        .endm

TURN            = 1024                  @ angles are in 1024ths of a turn
QUARTER_TURN    = TURN / 4
SINE_BITS       = 14
SINE_ONE        = 1 << SINE_BITS

@ result = sin(angle), with SINE_BITS of fraction. Changes r12.
        .macro sine result, angle
        ldr     r12, =sines
        mov     \result, \angle, lsl #22
        ldr     \result, [r12, \result, lsr #20]
        .endm

        .macro cosine result, angle
        add     \result, \angle, #QUARTER_TURN
        sine    \result, \result
        .endm

        .data
sines:  angle = 0
        .rept TURN
          @ Fold the angle into -1..1 quarter turns, where a fifth-order polynomial fits.
          x = (angle + QUARTER_TURN) % TURN - QUARTER_TURN
          .if x > QUARTER_TURN
            x = 2 * QUARTER_TURN - x
          .endif
          x = x * SINE_ONE / QUARTER_TURN
          xx = x * x / SINE_ONE
          .word x * (25728 - xx * (10519 - xx * 1175 / SINE_ONE) / SINE_ONE) / SINE_ONE
          angle = angle + 1
        .endr

@ The ship that the D-pad steers.

SHIP_WIDTH      = 36
SHIP_HEIGHT     = 36
SHIP_SPEED      = 2 * ONE
NEAREST_Y       = 190                   @ limits for the middle of the sprite
FARTHEST_Y      = 144
HEEL            = ONE / 10              @ how far the bow lifts under way

@ Bit 15 takes a pixel past the line's colour table, so that it looks the same everywhere.
TRUE_COLOUR     = 1 << 15

        .data
        sprite  ship, SHIP_WIDTH, SHIP_HEIGHT
        row     ................66664...............
        row     ..................664...............
        row     ....................4...............
        row     ...................24...............
        row     ..................2X4...............
        row     .................2XX43..............
        row     ................2XXX43..............
        row     ................XXXX433.............
        row     ...............2XXXX4.33............
        row     ..............2XXXXX4.33............
        row     ..............XXXXXX4.333...........
        row     .............2XXXXXX4.3333..........
        row     .............XXXXXXX4.3333..........
        row     ............2XXXXXXX4.73333.........
        row     ............XXXXXXXX4.73333.........
        row     ...........2XXXXXXXX4.733333........
        row     ...........XXXXXXXXX4.733333........
        row     ..........2XXXXXXXXX4.7333333.......
        row     ..........XXXXXXXXXX4.7333333.......
        row     .........2XXXXXXXXXX4.77333333......
        row     .........XXXXXXXXXXX4.77333333......
        row     .........XXXXXXXXXXX4.77333333......
        row     ........2XXXXXXXXXXX4.773333333.....
        row     ........XXXXXXXXXXXX4.773333333.....
        row     ........XXXXXXXXXXXX4.7773333333....
        row     .......2XXXXXXXXXXXX4.7773333333....
        row     .......XXXXXXXXXXXXX4.7777333333....
        row     .......XXXXXXXXXXXXX4.77777777333...
        row     ......444444444444444..........73...
        row     ....................4...........3333
        row     ...3333333333333333333333333333335..
        row     ...666666666666666666666666666666...
        row     ....5555555555555555555555555555....
        row     ....555555555555555555555555555.....
        row     .....4555555555555555555555554......
        row     ......4444444444444444444444........

@ No other pixel of the demo has the mainsail's colour, so a test can find the ship by it.
ship_colours:
        colour  0, 0, 0
        colour  0, 28, 26, TRUE_COLOUR          @ mainsail
        colour  18, 31, 29, TRUE_COLOUR         @ its edge
        colour  31, 30, 27, TRUE_COLOUR         @ jib and deck
        colour  4, 2, 7, TRUE_COLOUR            @ spars and keel
        colour  9, 4, 11, TRUE_COLOUR           @ hull
        colour  31, 22, 7, TRUE_COLOUR          @ pennant and stripe
        colour  28, 22, 23, TRUE_COLOUR         @ the jib's shade
reflected_colours:
        colour  0, 0, 0
        colour  5, 18, 17
        colour  8, 19, 18
        colour  19, 19, 18
        colour  2, 2, 4
        colour  2, 2, 4
        colour  16, 12, 5
        colour  15, 14, 14

ship_x: .word   84 * ONE
        .word   170 * ONE
        .word   ONE                     @ facing right, or -ONE
        .word   0                       @ heel

        .text

steer_ship:
        load    r0, held
        ldr     r1, =ship_x
        ldmia   r1, {r2-r4}
        mov     r5, #0
        tst     r0, #BUTTON_LEFT
        subne   r5, r5, #SHIP_SPEED
        tst     r0, #BUTTON_RIGHT
        addne   r5, r5, #SHIP_SPEED
        add     r2, r2, r5
        cmp     r2, #SHIP_WIDTH / 2 * ONE
        movlt   r2, #SHIP_WIDTH / 2 * ONE
        ldr     r6, =(WIDTH - SHIP_WIDTH / 2) * ONE
        cmp     r2, r6
        movgt   r2, r6

        cmp     r5, #0
        ldrgt   r4, =ONE
        ldrlt   r4, =-ONE
        ldrne   r5, =HEEL

        tst     r0, #BUTTON_UP
        subne   r3, r3, #SHIP_SPEED / 2
        tst     r0, #BUTTON_DOWN
        addne   r3, r3, #SHIP_SPEED / 2
        cmp     r3, #FARTHEST_Y * ONE
        movlt   r3, #FARTHEST_Y * ONE
        cmp     r3, #NEAREST_Y * ONE
        movgt   r3, #NEAREST_Y * ONE
        stmia   r1, {r2-r5}
        mov     pc, lr

add_ship:
        push    {lr}
        ldr     r9, =ship_x
        ldmia   r9, {r2-r4}
        ldr     r0, =ship               @ its reflection: upside down, squashed and swaying
        ldr     r1, =reflected_colours
        add     r3, r3, #(SHIP_HEIGHT / 2 + SHIP_HEIGHT / 4) * ONE
        mov     r5, #0
        load    r6, time
        mov     r6, r6, lsl #3
        sine    r6, r6
        mov     r6, r6, asr #2
        ldr     r7, =-ONE / 2
        ldr     r8, =AVERAGE
        bl      add_centred_cel

        ldmia   r9, {r2-r5}
        ldr     r1, =ship_colours
        cmp     r4, #0
        movge   r6, r5
        rsblt   r6, r5, #0
        rsb     r5, r5, #0
        mov     r7, #ONE
        ldr     r8, =COPY * BOTH_MODES
        pop     {lr}
        b       add_centred_cel

        .ltorg

@ A, B and C each launch a rocket from the ship, with its own colour and its own chime.

ROCKETS         = 3
CLIMB_SHIFT     = 4
CLIMB_FIELDS    = 1 << CLIMB_SHIFT
BURST_FIELDS    = 64
SPENT           = CLIMB_FIELDS + BURST_FIELDS
SPARKS          = 32
SPARK_TURN      = 391                   @ the golden angle, which spreads the sparks evenly

@ A rocket: age, the place it left, the place it bursts, palette and pitch.
ROCKET_FROM     = 4
ROCKET_TO       = 12
ROCKET_PALETTE  = 20
ROCKET_PITCH    = 24
ROCKET_DRIFT    = 28
ROCKET_BYTES    = 32

        .macro rocket palette, key, drift, height
        tune    \key
        .word   SPENT, 0, 0, 0, \height * ONE, \palette, pitch, \drift * ONE
        .endm

        .data
rockets:
        rocket  gold_light, C6, -36, 88
        rocket  pink_light, F6, 0, 68
        rocket  turquoise_light, A6, 36, 82
rockets_end:

gold_light:
        light   23, 15, 1
pink_light:
        light   23, 5, 15
turquoise_light:
        light   1, 19, 22

        sprite  spark, 8, 2
        .byte   3, 6, 10, 14, 19, 24, 31, 24
        .byte   0, 0, 3, 7, 12, 18, 26, 18

        .text

update_fireworks:
        push    {lr}
        ldr     r11, =rockets
        mov     r10, #BUTTON_A
1:      load    r0, pressed
        tst     r0, r10
        blne    launch
        ldr     r9, [r11]
        cmp     r9, #SPENT
        beq     2f
        add     r0, r9, #1
        str     r0, [r11]
        push    {r10, r11}
        bl      add_rocket
        pop     {r10, r11}
2:      mov     r10, r10, lsr #1
        add     r11, r11, #ROCKET_BYTES
        ldr     r0, =rockets_end
        cmp     r11, r0
        bne     1b
        pop     {pc}

@ Launches the rocket at r11. Keeps r10 and r11.
launch:
        mov     r0, #0
        ldr     r1, =ship_x
        ldmia   r1, {r1, r2}
        sub     r2, r2, #SHIP_HEIGHT * ONE
        ldr     r3, [r11, #ROCKET_DRIFT]
        add     r3, r3, r1
        stmia   r11, {r0-r3}
        mov     r0, #CHIME
        ldr     r1, [r11, #ROCKET_PITCH]
        b       strike

@ Adds the rocket at r11, which is r9 fields old.
add_rocket:
        cmp     r9, #CLIMB_FIELDS
        bhs     add_burst
        ldr     r0, =spark
        ldr     r1, [r11, #ROCKET_PALETTE]
        ldmib   r11, {r2-r5}
        sub     r4, r4, r2
        sub     r5, r5, r3
        mov     r4, r4, asr #CLIMB_SHIFT
        mov     r5, r5, asr #CLIMB_SHIFT
        mla     r2, r4, r9, r2
        mla     r3, r5, r9, r3
        mov     r4, r4, asr #1
        mov     r5, r5, asr #1
        mov     r6, #ONE
        mov     r7, #0
        ldr     r8, =GLOW
        b       add_centred_cel

@ Sparks fly outwards, slow down, sink and fade.
add_burst:
        push    {lr}
        subs    r9, r9, #CLIMB_FIELDS
        moveq   r0, #BOOM
        bleq    strike

        ldr     r8, =GLOW
        subs    r0, r9, #BURST_FIELDS / 2
        movhs   r0, r0, lsr #2
        subhs   r8, r8, r0, lsl #10

        ldr     r2, [r11, #ROCKET_TO]
        ldr     r3, [r11, #ROCKET_TO + 4]
        mul     r0, r9, r9
        add     r3, r3, r0, lsl #8
        rsb     r0, r9, #BURST_FIELDS
        mul     r1, r0, r0
        mul     r1, r0, r1
        rsb     r9, r1, #BURST_FIELDS * BURST_FIELDS * BURST_FIELDS
        mov     r9, r9, lsr #10         @ the spread: 0 to 256, fast at first
        ldr     r0, =spark
        ldr     r1, [r11, #ROCKET_PALETTE]
        mov     r10, #0
        mov     r11, #SPARKS

1:      push    {r2, r3}
        cosine  r4, r10
        sine    r5, r10
        add     r6, r11, #SPARKS / 2    @ each spark has its own speed
        mul     r7, r9, r6
        mov     r7, r7, lsr #6
        mla     r2, r4, r7, r2
        mla     r3, r5, r7, r3
        mov     r4, r4, lsl #16 - SINE_BITS
        mov     r5, r5, lsl #16 - SINE_BITS
        rsb     r6, r5, #0
        mov     r7, r4
        bl      add_cel
        pop     {r2, r3}
        ldr     r4, =SPARK_TURN
        add     r10, r10, r4
        subs    r11, r11, #1
        bne     1b
        pop     {pc}

        .ltorg

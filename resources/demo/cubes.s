@ Three glass cubes circle the sun. Each belongs to a voice and swells with its notes.
@ The matrix engine turns their corners and puts them in perspective.

CUBES           = 3
CUBE_RADIUS     = 9                     @ half an edge, in silence
ORBIT_RADIUS    = 104
ORBIT_Y         = 108
VIEW_DISTANCE   = 448
CORNERS         = 8
CORNER_BYTES    = 16                    @ x, y, z and a spare word
PANE_SHIFT      = 4
PANE_SIZE       = 1 << PANE_SHIFT

        .data

@ Index 1 is the frame. From 2 on the glass grows lighter towards one corner.
        sprite  pane, PANE_SIZE, PANE_SIZE
        y = 0
        .rept PANE_SIZE
          x = 0
          .rept PANE_SIZE
            .if x % (PANE_SIZE - 1) == 0 || y % (PANE_SIZE - 1) == 0
              .byte 1
            .else
              .byte x + y
            .endif
            x = x + 1
          .endr
          y = y + 1
        .endr

        .macro glass r0, g0, b0, r1, g1, b1
        colour  0, 0, 0
        colour  (\r1+31)/2, (\g1+31)/2, (\b1+31)/2
        blend   30, \r0, \g0, \b0, \r1, \g1, \b1
        .endm

glasses:
        glass   26, 12, 1, 31, 28, 10           @ gold
        glass   22, 2, 14, 31, 17, 28           @ pink
        glass   1, 12, 22, 6, 30, 30            @ turquoise

@ The corners of each face, in order round it. Bits 0-2 of a corner's number are its x, y and z.
faces:  .byte   0, 1, 3, 2,  7, 6, 4, 5
        .byte   0, 4, 5, 1,  7, 3, 2, 6
        .byte   0, 2, 6, 4,  7, 5, 1, 3
faces_end:

identity:
        .word   ONE, 0, 0,  0, ONE, 0,  0, 0, ONE

        variable rotation, 9 * 4
        variable corners, CORNERS * CORNER_BYTES

        .text

@ Gives the matrix engine the nine numbers at r0. Keeps r4-r11.
load_matrix:
        ldr     r12, =MADAM + MATRIX
        .rept 3
          ldmia r0!, {r1-r3}
          stmia r12, {r1-r3}
          add   r12, r12, #16
        .endr
        mov     pc, lr

@ Runs command r3 on the vector in r0-r2 and returns the result there. Keeps r4-r11.
transform:
        ldr     r12, =MADAM + MATRIX
        .irp axis, 0, 1, 2
          str   r\axis, [r12, #MATRIX_INPUT - MATRIX + 4 * \axis]
        .endr
        str     r3, [r12, #MATRIX_COMMAND - MATRIX]
1:      ldr     r3, [r12, #MATRIX_STATUS - MATRIX]
        tst     r3, #MATRIX_BUSY
        bne     1b
        mov     r3, #MATRIX_SWAP        @ a result appears at the command after its own
        str     r3, [r12, #MATRIX_COMMAND - MATRIX]
        add     r12, r12, #MATRIX_OUTPUT - MATRIX
        ldmia   r12, {r0-r2}
        mov     pc, lr

@ Loads the matrix for a turn of r0 about the upright axis, then of r1 about the level one.
@ Keeps r8-r11.
load_rotation:
        sine    r4, r0
        cosine  r5, r0
        sine    r6, r1
        cosine  r7, r1
        ldr     r0, =rotation
        mov     r1, r5, lsl #2
        mov     r2, #0
        mov     r3, r4, lsl #2
        stmia   r0!, {r1-r3}
        rsb     r5, r5, #0
        .rept 2
          mul   r1, r6, r4
          mov   r1, r1, asr #12
          mov   r2, r7, lsl #2
          mul   r3, r6, r5
          mov   r3, r3, asr #12
          stmia r0!, {r1-r3}
          mov   r1, r6                  @ the last row is the same, a quarter turn back
          rsb   r6, r7, #0
          mov   r7, r1
        .endr
        ldr     r0, =rotation
        b       load_matrix

@ Works out `corners` on the screen for cube r11, whose middle is at r8-r10. Keeps r8-r11.
place_corners:
        push    {lr}
        load    r1, time
        add     r1, r1, r11, lsl #6
        add     r0, r1, r1, lsl #1
        add     r1, r1, r1
        bl      load_rotation
        ldr     r4, =loudness
        ldr     r4, [r4, r11, lsl #2]
        mov     r4, r4, lsl #2
        add     r4, r4, r4, lsr #1
        add     r4, r4, #CUBE_RADIUS * ONE
        ldr     r5, =corners
        mov     r6, #0
1:      .irp axis, 0, 1, 2
          tst   r6, #1 << \axis
          movne r\axis, r4
          rsbeq r\axis, r4, #0
        .endr
        mov     r3, #MATRIX_MULTIPLY
        bl      transform
        add     r0, r0, r8
        add     r1, r1, r9
        add     r2, r2, r10
        stmia   r5!, {r0-r3}
        add     r6, r6, #1
        cmp     r6, #CORNERS
        bne     1b

        ldr     r0, =identity
        bl      load_matrix
        ldr     r12, =MADAM + MATRIX_NUMERATOR
        mov     r0, #VIEW_DISTANCE * ONE
        mov     r1, #0
        stmia   r12, {r0, r1}
2:      ldmdb   r5!, {r0-r3}
        mov     r3, #MATRIX_PROJECT
        bl      transform
        add     r0, r0, #WIDTH / 2 * ONE
        add     r1, r1, #ORBIT_Y * ONE
        stmia   r5, {r0-r2}
        subs    r6, r6, #1
        bne     2b
        pop     {pc}

@ Points a register at corner `n` of the face at r9.
        .macro corner register, n
        ldrb    r12, [r9, #\n]
        ldr     \register, =corners
        add     \register, \register, r12, lsl #4
        .endm

@ Stretches the pane over the face at r9, with palette r1 and PIXC r8. Keeps r1 and r8-r11.
add_face:
        push    {r10, r11, lr}
        corner  r0, 0
        ldmia   r0, {r2, r3}
        corner  r0, 1
        ldmia   r0, {r4, r5}
        corner  r0, 2
        ldmia   r0, {r10, r11}
        corner  r0, 3
        ldmia   r0, {r6, r7}
        sub     r4, r4, r2              @ the first edge
        sub     r5, r5, r3
        sub     r10, r10, r6            @ and how the opposite edge differs from it
        sub     r11, r11, r7
        sub     r10, r10, r4
        sub     r11, r11, r5
        sub     r6, r6, r2
        sub     r7, r7, r3
        .irp step, r4, r5, r6, r7, r10, r11
          mov   \step, \step, asr #PANE_SHIFT
        .endr
        ldr     r0, =pane
        bl      add_cel
        str     r10, [r12, #CCB_HDDX]   @ in 12.20, and so divided by PANE_SIZE once more
        str     r11, [r12, #CCB_HDDX + 4]
        pop     {r10, r11, pc}

@ Adds cube r11, whose middle is at r8-r10: the faces beyond its middle, then the others.
add_cube:
        push    {lr}
        bl      place_corners
        ldr     r1, =glasses
        add     r1, r1, r11, lsl #PALETTE_SHIFT
        mov     r11, #0                 @ bit 31: the sign of the depths to draw
        ldr     r8, =AVERAGE
1:      ldr     r9, =faces
2:      corner  r2, 0
        corner  r3, 2
        ldr     r2, [r2, #8]
        ldr     r3, [r3, #8]
        add     r2, r2, r3
        sub     r2, r2, r10, lsl #1
        teq     r2, r11
        blpl    add_face
        add     r9, r9, #4
        ldr     r2, =faces_end
        cmp     r9, r2
        bne     2b
        eors    r11, r11, #1 << 31
        bne     1b
        pop     {pc}

@ Adds the cubes on the far side of the orbit, then those on the near side.
add_cubes:
        push    {lr}
        mov     r7, #0                  @ bit 31: the sign of the depths to draw
1:      mov     r11, #0
2:      load    r0, time
        ldr     r1, =TURN / CUBES
        mla     r0, r1, r11, r0
        mov     r1, #ORBIT_RADIUS << (16 - SINE_BITS)
        sine    r8, r0
        mul     r8, r1, r8
        cosine  r10, r0
        mul     r10, r1, r10
        mvn     r9, r10, asr #4         @ tilt the orbit
        sub     r9, r9, r8, asr #4
        teq     r10, r7
        add     r10, r10, #VIEW_DISTANCE * ONE
        push    {r7, r11}
        blpl    add_cube
        pop     {r7, r11}
        add     r11, r11, #1
        cmp     r11, #CUBES
        bne     2b
        eors    r7, r7, #1 << 31
        bne     1b
        pop     {pc}

        .ltorg

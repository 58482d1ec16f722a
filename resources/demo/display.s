@ The display list, the frame buffers, and the sky.
@
@ The sky and the sea are never drawn. The frame buffer holds plain SKY grey there, and each line
@ has its own colour table that turns that grey into one of 240 colours, with 8 bits a channel.

HORIZON         = 154

@ ---- A display list entry: DMA control, two buffer addresses, next entry, then colour words

VDL_SHOW        = 1 << 21
VDL_NEW_BUFFER  = 3 << 15
VDL_WORD        = 1 << 9
VDL_BUFFERS     = 4
VDL_HEADER      = 16
BLACK_BACKGROUND = 0xE0000000
DISPLAY_CONTROL = 0xC201002C            @ pixels with bit 15 set bypass the line's table

BLANK_BYTES     = VDL_HEADER + 4 * 4
LINE_BYTES      = VDL_HEADER + 32 * 4
FIRST_LINE      = DISPLAY_LIST + BLANK_BYTES

LINES_ABOVE     = 16
PAL_BORDER      = (288 - HEIGHT) / 2
WIPE_LINES      = 6                     @ repainted each field; divides HEIGHT

@ ---- Skies: a colour for every line

        .macro gradient_from top
        line = 0
        previous = \top
        .endm

@ Continues the gradient so that it reaches `target` on line `end`.
        .macro gradient_to end, target
        span = (\end) - line
        step = 0
        .rept span
          step = step + 1
          .byte 0
          .irp shift, 16, 8, 0
            from = previous >> \shift & 0xFF
            .byte from + ((\target >> \shift & 0xFF) - from) * step / span
          .endr
        .endr
        line = \end
        previous = \target
        .endm

        .data
skies:  gradient_from 0x0B0C30                  @ sunset
        gradient_to 44, 0x231658
        gradient_to 78, 0x58237A
        gradient_to 106, 0xA8377C
        gradient_to 132, 0xEE6066
        gradient_to HORIZON, 0xFFA858
        gradient_to HORIZON + 1, 0xD8705E
        gradient_to 170, 0x8C3870
        gradient_to 196, 0x3A2062
        gradient_to HEIGHT, 0x0A0C2C

        gradient_from 0x030412                  @ night
        gradient_to 70, 0x080F30
        gradient_to 124, 0x122858
        gradient_to HORIZON, 0x2C5884
        gradient_to HORIZON + 1, 0x1C4068
        gradient_to 186, 0x0C1C44
        gradient_to HEIGHT, 0x030614

        gradient_from 0x0C2050                  @ dawn
        gradient_to 60, 0x1C4C88
        gradient_to 102, 0x5088AC
        gradient_to 132, 0xC8B4A8
        gradient_to HORIZON, 0xFFC490
        gradient_to HORIZON + 1, 0xB8A098
        gradient_to 174, 0x487890
        gradient_to 204, 0x184468
        gradient_to HEIGHT, 0x081C38
skies_end:

sky:            .word skies
hidden_screen:  .word SCREEN_A
        variable lines_painted

        .text

@ Builds the list: blank lines, an entry for each line of the picture, then blank lines again.
build_display_list:
        push    {lr}
        load    r7, PAL_FLAG
        ldr     r0, =DISPLAY_LIST
        cmp     r7, #0
        moveq   r1, #LINES_ABOVE
        movne   r1, #LINES_ABOVE + 1 + PAL_BORDER
        add     r4, r0, #BLANK_BYTES
        bl      write_blank_entry

        ldr     r1, =VDL_SHOW | VDL_NEW_BUFFER | 32 * VDL_WORD | 1
        mov     r5, #HEIGHT
1:      add     r4, r0, #LINE_BYTES
        stmia   r0, {r1-r4}
        bic     r1, r1, #VDL_NEW_BUFFER
        mov     r0, r4
        subs    r5, r5, #1
        bne     1b

        cmp     r7, #0
        moveq   r1, #1
        movne   r1, #PAL_BORDER
        add     r4, r0, #BLANK_BYTES
        bl      write_blank_entry
        mov     r1, #0                  @ for the rest of the field
        ldr     r4, =DISPLAY_LIST
        bl      write_blank_entry

        mov     r0, #HEIGHT
        pop     {lr}
        b       paint_lines

@ Writes an entry of r1 blank lines at r0 that links to r4, and advances r0. Keeps r7.
write_blank_entry:
        orr     r1, r1, #2 * VDL_WORD
        mov     r2, #VRAM
        mov     r3, #VRAM
        mov     r5, #BLACK_BACKGROUND
        ldr     r6, =DISPLAY_CONTROL
        stmia   r0, {r1-r6}
        add     r0, r0, #BLANK_BYTES
        mov     pc, lr

switch_display_on:
        ldr     r0, =DISPLAY_LIST
        store   r0, MADAM + VDL_ADDRESS
        mov     r0, #CLUTXEN | VSCTXEN
        store   r0, MADAM + MCTL
        mov     pc, lr

@ P starts the next sky, which then sweeps down the screen.
update_sky:
        load    r0, pressed
        tst     r0, #BUTTON_P
        beq     1f
        load    r0, sky
        add     r0, r0, #HEIGHT * 4
        ldr     r1, =skies_end
        cmp     r0, r1
        ldreq   r0, =skies
        store   r0, sky
        mov     r0, #0
        store   r0, lines_painted
1:      load    r0, lines_painted
        cmp     r0, #HEIGHT
        moveq   pc, lr
        mov     r0, #WIPE_LINES
        @ Falls through.

@ Writes the colour tables of the next r0 lines.
paint_lines:
        push    {lr}
        load    r10, lines_painted
        add     r11, r10, r0
        store   r11, lines_painted
1:      ldr     r0, =FIRST_LINE + VDL_HEADER
        mov     r1, #LINE_BYTES
        mla     r0, r1, r10, r0
        load    r9, sky
        add     r9, r9, r10, lsl #2
        ldrb    r4, [r9, #1]
        ldrb    r5, [r9, #2]
        ldrb    r6, [r9, #3]

        mov     r1, #0                  @ from black to the sky's colour
        mov     r2, #0
        mov     r3, #0
        mov     r7, #0
        mov     r8, #SKY << 24
        .irp step, r4, r5, r6
          mov   \step, \step, lsl #13
        .endr
        bl      write_ramp

        mov     r8, #32 << 24           @ and on to white
        ldr     r9, =ONE / BRIGHTEST + 1
        .irp step, r4, r5, r6
          mov   \step, \step, lsr #13
          rsb   \step, \step, #255
          mul   \step, r9, \step
        .endr
        bl      write_ramp

        add     r10, r10, #1
        cmp     r10, r11
        bne     1b
        pop     {pc}

@ Writes colour words at r0 for the indices from r7 up to r8, both in the top byte.
@ Red, green and blue (r1-r3) rise by r4-r6 each time.
write_ramp:
        and     r12, r1, #0xFF0000
        orr     r9, r7, r12
        and     r12, r2, #0xFF0000
        orr     r9, r9, r12, lsr #8
        orr     r9, r9, r3, lsr #16
        str     r9, [r0], #4
        add     r1, r1, r4
        add     r2, r2, r5
        add     r3, r3, r6
        add     r7, r7, #1 << 24
        cmp     r7, r8
        bne     write_ramp
        mov     pc, lr

@ Shows the screen that was drawn last, and hides the other.
swap_screens:
        load    r0, hidden_screen
        ldr     r1, =FIRST_LINE + VDL_BUFFERS
        str     r0, [r1]
        str     r0, [r1, #4]
        ldr     r1, =SCREEN_A ^ SCREEN_B
        eor     r0, r0, r1
        store   r0, hidden_screen
        mov     pc, lr

BACKDROP_PAGE   = (BACKDROP - VRAM) / PAGE_BYTES

@ Fills the backdrop with SKY grey, a page at each store.
clear_backdrop:
        ldr     r0, =(SKY << 10 | SKY << 5 | SKY) * 0x10001
        store   r0, SPORT + SPORT_COLOUR
        ldr     r0, =SPORT + SPORT_FILL + 4 * BACKDROP_PAGE
        mvn     r1, #0                  @ a mask: change every bit
        mov     r2, #SCREEN_PAGES
1:      str     r1, [r0], #4
        subs    r2, r2, #1
        bne     1b
        mov     pc, lr

@ Copies the backdrop over the hidden screen. Pages pass through the register that feeds the
@ display, so this must happen during vertical blanking.
restore_backdrop:
        ldr     r0, =SPORT + 4 * BACKDROP_PAGE
        load    r1, hidden_screen
        sub     r1, r1, #VRAM
        mov     r2, #SPORT
        add     r1, r2, r1, lsr #9      @ 4 * page
        mvn     r2, #0
        mov     r3, #SCREEN_PAGES
1:      ldr     r4, [r0], #4
        str     r2, [r1], #4
        subs    r3, r3, #1
        bne     1b
        mov     pc, lr

        .ltorg

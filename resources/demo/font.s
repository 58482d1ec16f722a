@ A small font, with only the letters that the demo needs.

GLYPH_WIDTH     = 5
GLYPH_HEIGHT    = 7

        .macro glyph name, rows:vararg
        sprite  glyph_\name, GLYPH_WIDTH, GLYPH_HEIGHT
        .irp texels, \rows
          row   \texels
          .space 8 - GLYPH_WIDTH
        .endr
        .endm

        .data
        glyph   _, ....., ....., ....., ....., ....., ....., .....
        glyph   3, XXXX., ....X, ....X, .XXX., ....X, ....X, XXXX.
        glyph   A, .XXX., X...X, X...X, XXXXX, X...X, X...X, X...X
        glyph   C, .XXX., X...X, X...., X...., X...., X...X, .XXX.
        glyph   D, XXXX., X...X, X...X, X...X, X...X, X...X, XXXX.
        glyph   E, XXXXX, X...., X...., XXXX., X...., X...., XXXXX
        glyph   F, XXXXX, X...., X...., XXXX., X...., X...., X....
        glyph   I, .XXX., ..X.., ..X.., ..X.., ..X.., ..X.., .XXX.
        glyph   K, X...X, X..X., X.X.., XX..., X.X.., X..X., X...X
        glyph   L, X...., X...., X...., X...., X...., X...., XXXXX
        glyph   M, X...X, XX.XX, X.X.X, X.X.X, X...X, X...X, X...X
        glyph   N, X...X, XX..X, XX..X, X.X.X, X..XX, X..XX, X...X
        glyph   O, .XXX., X...X, X...X, X...X, X...X, X...X, .XXX.
        glyph   R, XXXX., X...X, X...X, XXXX., X.X.., X..X., X...X
        glyph   S, .XXXX, X...., X...., .XXX., ....X, ....X, XXXX.
        glyph   T, XXXXX, ..X.., ..X.., ..X.., ..X.., ..X.., ..X..
        glyph   U, X...X, X...X, X...X, X...X, X...X, X...X, .XXX.
        glyph   W, X...X, X...X, X...X, X.X.X, X.X.X, XX.XX, X...X
        glyph   X, X...X, X...X, .X.X., ..X.., .X.X., X...X, X...X
        glyph   Y, X...X, X...X, .X.X., ..X.., ..X.., ..X.., ..X..
        glyph   Z, XXXXX, ....X, ...X., ..X.., .X..., X...., XXXXX

@ Writes text at (pen_x, pen_y) into a table for add_text, and moves the pen. `_` is a space.
        .macro text letters, ink, advance=GLYPH_WIDTH+1
        .irpc letter, \letters
          .word glyph_\letter, \ink, pen_x * ONE, pen_y * ONE
          pen_x = pen_x + \advance
        .endr
        .endm

        .macro ink name, red, green, blue
\name:  colour  0, 0, 0
        colour  \red, \green, \blue
        .endm

        .text

@ Adds the glyphs of the table at r9, which ends with 0.
add_text:
        push    {lr}
        upright
        ldr     r8, =COPY * BOTH_MODES
1:      ldmia   r9!, {r0-r3}
        cmp     r0, #0
        popeq   {pc}
        bl      add_cel
        b       1b

        .ltorg

@ Shapes and palettes that several parts of the scene share.

@ A pixel's levels are relative to the sky behind it: display.s gives every line a colour table
@ that runs from black at 0, through the sky's colour at SKY, to white at 31.
SKY             = 8
BRIGHTEST       = 31 - SKY              @ the most light that a cel can usefully add

UPPER           = 1 << 15               @ marks a colour for the upper pixel processor mode

@ Fills in `count` palette entries, ending on the second colour.
        .macro blend count, r0, g0, b0, r1, g1, b1
        step = 0
        .rept \count
          step = step + 1
          rest = \count - step
          red = ((\r0) * rest + (\r1) * step + \count / 2) / \count
          green = ((\g0) * rest + (\g1) * step + \count / 2) / \count
          blue = ((\b0) * rest + (\b1) * step + \count / 2) / \count
          colour red, green, blue
        .endr
        .endm

PALETTE_SHIFT   = 6                     @ a full palette takes 64 bytes

@ A palette of light: from nothing, through a colour, to the colour of its hottest part.
        .macro light r0, g0, b0, r1=BRIGHTEST, g1=BRIGHTEST, b1=BRIGHTEST
        colour  0, 0, 0
        blend   20, 0, 0, 0, \r0, \g0, \b0
        blend   11, \r0, \g0, \b0, \r1, \g1, \b1
        .endm

@ An ellipse that fades from index 31 at its middle to 0 at its rim.
        .macro soft_ellipse name, width, height
        sprite  \name, \width, \height
        y = 0
        .rept \height
          x = 0
          .rept \width
            u = (2 * x + 1 - \width) * 256 / \width
            v = (2 * y + 1 - \height) * 256 / \height
            level = 256 - (u * u + v * v) / 256
            clamp level, 0, 256
            .byte level * level * 31 / 65536
            x = x + 1
          .endr
          y = y + 1
        .endr
        .endm

@ One row of a sprite given as text. `.` is index 0, `X` is 1 and a digit is itself.
        .macro row texels
        .irpc texel, \texels
          .ifc \texel, .
            .byte 0
          .else
            .ifc \texel, X
              .byte 1
            .else
              .byte \texel
            .endif
          .endif
        .endr
        .endm

        .data
        soft_ellipse streak, 16, 1
        soft_ellipse wisp, 64, 6

        sprite  speck, 1, 1
        .byte   31
        .balign 4

white_light:
        light   13, 13, 15
warm_light:
        light   17, 9, 5, 23, 20, 12

@ The control pad.

PAD_KIND        = 7 << 13
PAD_ID          = 4 << 13
BUTTON_DOWN     = 1 << 12
BUTTON_UP       = 1 << 11
BUTTON_RIGHT    = 1 << 10
BUTTON_LEFT     = 1 << 9
BUTTON_A        = 1 << 8                @ B and C are the next two bits down
BUTTON_P        = 1 << 5

PLAYER_BYTES    = 16

        variable held
        variable pressed                @ the buttons that went down this field
        variable player_input, PLAYER_BYTES
        variable player_output, PLAYER_BYTES

        .text

@ Has MADAM shift the controllers' bits into memory.
request_pad:
        mov     r1, #MADAM
        ldr     r0, =player_input
        str     r0, [r1, #PLAYER_INPUT]
        ldr     r0, =player_output
        str     r0, [r1, #PLAYER_OUTPUT]
        mov     r0, #PLAYER_BYTES - 4
        str     r0, [r1, #PLAYER_LENGTH]
        ldr     r0, [r1, #MCTL]
        orr     r0, r0, #PLAYXEN
        str     r0, [r1, #MCTL]
        mov     pc, lr

read_pad:
        load    r0, player_input + 4    @ the first word is not part of the chain
        mov     r0, r0, lsr #16
        and     r1, r0, #PAD_KIND
        cmp     r1, #PAD_ID
        movne   r0, #0
        load    r1, held
        store   r0, held
        bic     r0, r0, r1
        store   r0, pressed
        mov     pc, lr

        .ltorg

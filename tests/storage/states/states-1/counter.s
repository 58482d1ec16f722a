@ The program on counter.iso, whose states lie beside it. Those files must never be made again.
@ Its picture is a ramp whose first pixel counts the fields, and its sound a sawtooth.
    .equ CLIO, 0x03400000
    .equ MADAM, 0x03300000
    .equ SCREEN, 0x200000
    .equ LIST, 0x2F0000

    ldr r0, =SCREEN
    mov r1, #0
1:  str r1, [r0, r1, lsl #2]
    add r1, r1, #1
    cmp r1, #320 * 120
    bne 1b

    adr r0, list
    ldr r1, =LIST
    mov r2, #13
    bl copy
    ldr r0, =MADAM
    ldr r1, =LIST
    str r1, [r0, #0x580]
    mov r1, #0x6000
    str r1, [r0, #8]

    adr r0, sawtooth
    ldr r1, =CLIO + 0x2000
    mov r2, #8
    bl copy
    ldr r0, =CLIO + 0x17FC
    mov r1, #1
    str r1, [r0]

    ldr r0, =CLIO
    ldr r5, =SCREEN
    mov r4, #0
field:
    mov r2, #5
    bl reach_line
    add r4, r4, #1 << 16
    str r4, [r5]
    mov r2, #100
    bl reach_line
    b field

reach_line:
    ldr r1, [r0, #0x34]
    mov r1, r1, lsl #21
    cmp r2, r1, lsr #21
    bne reach_line
    mov pc, lr

copy:
    ldr r3, [r0], #4
    str r3, [r1], #4
    subs r2, r2, #1
    bne copy
    mov pc, lr

list:
    .word 16 | 1 << 9, SCREEN, SCREEN, LIST + 20, 0xC001002C
    .word 240 | 1 << 21 | 3 << 15, SCREEN, SCREEN, LIST + 36
    .word 0, SCREEN, SCREEN, LIST + 36
sawtooth:
    .word 0x4620, 0x8910, 0xC100, 0x9BFE, 0x8110, 0x9BFF, 0x8110, 0x8380

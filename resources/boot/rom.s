@ Carries out a boot plan on a machine that insists on starting from a ROM.
@ boot/rom.py appends the plan:
@   how many bytes of RAM to clear
@   (mode, stack pointer) pairs, ended by a zero mode
@   (address, size, bytes) records, ended by a zero size
@   r0 to r12, r14 and the entry point

        .syntax unified

        ldr     pc, high                @ leave the copy of the ROM that a reset maps at zero
high:   .word   start

start:  adr     r0, plan
        ldr     r2, [r0], #4
        mov     r1, #0
        mov     r3, #0
        mov     r4, #0
1:      stmia   r1!, {r3, r4}
        cmp     r1, r2
        bcc     1b

2:      ldmia   r0!, {r1, r2}
        cmp     r1, #0
        msrne   cpsr_fc, r1
        movne   sp, r2
        bne     2b

3:      ldmia   r0!, {r1, r2}
        cmp     r2, #0
        ldmiaeq r0, {r0-r12, r14, pc}
4:      ldr     r3, [r0], #4
        str     r3, [r1], #4
        subs    r2, r2, #4
        bne     4b
        b       3b

plan:

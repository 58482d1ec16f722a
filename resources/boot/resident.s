@ The bottom of DRAM as a kernel expects to find it. boot/plan.py fills in the words marked "plan".

        .syntax unified

@ Until the kernel takes these over, faults spin and interrupts return at once.
        mov     r1, r1                  @ a ROM's first word stays here, and some games read it
        b       .                       @ undefined instruction
        movs    pc, lr                  @ SWI
        b       .                       @ prefetch abort
        b       .                       @ data abort
        b       .
        subs    pc, lr, #4              @ IRQ
        subs    pc, lr, #4              @ FIQ

@ Older kernels read these.
        .org    0x28
        .word   0                       @ plan: the kernel's address
        .word   no_rom_tags
        ldr     pc, rom                 @ jumped to, to restart the machine
rom:    .word   0x03000000
is_pal: .word   0                       @ plan
os_version:
        .word   0                       @ plan
no_rom_tags:
        .word   0

@ The services. The kernel reads these words to see which exist.
        .org    0x200
        b       check_disc
        b       accept                  @ check a signature
        b       accept                  @ the same, with a given key
        b       query
        b       use_default             @ set a system value
        b       nothing                 @ error correction for a later drive
        .word   11
        b       nothing                 @ open, read and close a file in ROM
        b       nothing
        b       nothing
        b       version

check_disc:
        mov     r0, #1
        movs    pc, lr

accept: mov     r0, #1
        mov     pc, lr

nothing:
        mov     r0, #0
        mov     pc, lr

version:
        ldr     r0, os_version
        mov     pc, lr

query:  ldr     r2, is_pal
        ldr     r1, field_rate_tag
        cmp     r0, r1
        adreq   r1, field_rates
        beq     answer
        ldr     r1, display_tag
        cmp     r0, r1
        bne     use_default
        adr     r1, displays
answer: ldr     r0, [r1, r2, lsl #2]
        mov     pc, lr

use_default:
        mvn     r0, #1                  @ -2, as a console's ROM answers
        mov     pc, lr

field_rate_tag:
        .word   0x10001
field_rates:
        .word   60, 50
display_tag:
        .word   0x20004                 @ this, not the video timing, puts the OS in PAL mode
displays:
        .word   0x10101, 0x20202

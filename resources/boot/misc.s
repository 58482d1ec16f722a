@ Stands in for the "misc" component on the earliest discs, whose own copy is unusable.
@ Entered once, with the return address in r8; returns its table of routines in r0.

        .syntax unified

        NEXT = 0                        @ a node
        PREVIOUS = 4
        PRIORITY = 10
        FIRST = 20                      @ a list: two overlapping end nodes
        BEYOND = 24
        LAST = 28

        adr     r0, table
        mov     pc, r8
table:  .word   copy, fill, unlink, sort_from_back, add_tail, take_tail, add_head, take_head
        .word   sort_from_front, new_list, divide_signed, divide, tenth_signed, tenth

@ r0 = destination, r1 = source, r2 = bytes. They may overlap.
copy:   mov     r12, r0
        cmp     r0, r1
        bhi     2f
1:      subs    r2, r2, #1
        ldrbcs  r3, [r1], #1
        strbcs  r3, [r12], #1
        bcs     1b
        mov     pc, lr
2:      subs    r2, r2, #1
        ldrbcs  r3, [r1, r2]
        strbcs  r3, [r0, r2]
        bcs     2b
        mov     pc, lr

@ r0 = destination, r1 = value, r2 = bytes.
fill:   subs    r2, r2, #1
        strbcs  r1, [r0, r2]
        bcs     fill
        mov     pc, lr

@ r0 = list. A node taken from either end keeps its links.
@ Kernel 24 rewrites take_tail if its sixth instruction is "moveq pc, lr", so that must not be.
take_head:
        ldr     r0, [r0, #FIRST]
        ldr     r1, [r0, #NEXT]
        b       1f
take_tail:
        ldr     r0, [r0, #LAST]
        ldr     r1, [r0, #PREVIOUS]
1:      cmp     r1, #0
        moveq   r0, #0
        moveq   pc, lr
        ldmia   r0, {r1, r2}
        str     r1, [r2, #NEXT]
        str     r2, [r1, #PREVIOUS]
        mov     pc, lr

@ r0 = node.
unlink: ldmia   r0, {r1, r2}
        cmp     r1, #0
        strne   r1, [r2, #NEXT]
        strne   r2, [r1, #PREVIOUS]
        mov     r1, #0
        str     r1, [r0, #NEXT]
        mov     pc, lr

@ r0 = list, r1 = node.
add_head:
        add     r0, r0, #FIRST
        b       link
add_tail:
        ldr     r0, [r0, #LAST]
link:   ldr     r2, [r0, #NEXT]         @ node r1 goes after node r0
        str     r2, [r1, #NEXT]
        str     r0, [r1, #PREVIOUS]
        str     r1, [r2, #PREVIOUS]
        str     r1, [r0, #NEXT]
        mov     pc, lr

sort_from_back:
        ldrb    r3, [r1, #PRIORITY]
        ldr     r0, [r0, #LAST]
1:      ldr     r2, [r0, #PREVIOUS]
        cmp     r2, #0
        beq     link
        ldrb    r12, [r0, #PRIORITY]
        cmp     r12, r3
        bcs     link
        mov     r0, r2
        b       1b

sort_from_front:
        ldrb    r3, [r1, #PRIORITY]
        add     r2, r0, #FIRST
1:      ldr     r2, [r2, #NEXT]
        ldr     r12, [r2, #NEXT]
        cmp     r12, #0
        beq     add_head                @ the lowest priority goes first, as it does on discs
        ldrb    r12, [r2, #PRIORITY]
        cmp     r12, r3
        bhi     1b
        ldr     r0, [r2, #PREVIOUS]
        b       link

@ r0 = list, r1 = name. The list's own links and priority are kept.
new_list:
        cmp     r1, #0
        adreq   r1, default_name
        str     r1, [r0, #16]
        ldrb    r1, [r0, #PRIORITY]
        ldr     r2, list_kind
        orr     r2, r2, r1, lsl #8
        str     r2, [r0, #8]
        mov     r2, #32
        str     r2, [r0, #12]
        add     r1, r0, #BEYOND
        mov     r2, #0
        add     r3, r0, #FIRST
        stmia   r3, {r1, r2, r3}
        mov     pc, lr
list_kind:
        .word   0x01020080
default_name:
        .asciz  "List"
        .balign 4, 0

@ r1 / r0, or r0 / 10: the quotient comes back in r0 and the remainder in r1.
@ r12 remembers to negate them, in bit 31 and bit 0.
tenth_signed:
        mov     r1, r0
        mov     r0, #10
divide_signed:
        ands    r12, r0, #0x80000000
        rsbmi   r0, r0, #0
        cmp     r1, #0
        rsbmi   r1, r1, #0
        eormi   r12, r12, #0x80000001
        b       1f
tenth:  mov     r1, r0
        mov     r0, #10
divide: mov     r12, #0
1:      movs    r2, r0
        beq     4f
        mov     r0, #0
        mov     r3, #1
2:      cmp     r2, r1, lsr #1
        movls   r2, r2, lsl #1
        movls   r3, r3, lsl #1
        bls     2b
3:      cmp     r1, r2
        subcs   r1, r1, r2
        orrcs   r0, r0, r3
        mov     r2, r2, lsr #1
        movs    r3, r3, lsr #1
        bne     3b
4:      cmp     r12, #0
        rsbmi   r0, r0, #0
        tst     r12, #1
        rsbne   r1, r1, #0
        mov     pc, lr

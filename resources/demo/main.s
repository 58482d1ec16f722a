@ Start-up and the loop that runs once a field.

INTERRUPT_LINE  = 10                    @ early in vertical blanking, when SPORT may copy
STACK_BYTES     = 256

        variable time                   @ in fields, counted by the interrupt
        variable stack, STACK_BYTES

        .text

start:
        ldr     r0, =bss_start
        ldr     r1, =bss_end
        .irp zero, r2, r3, r4, r5
          mov   \zero, #0
        .endr
1:      stmdb   r1!, {r2-r5}
        cmp     r1, r0
        bhi     1b
        ldr     sp, =stack + STACK_BYTES

        bl      start_synthesiser
        bl      build_display_list
        bl      draw_backdrop
        bl      enable_interrupt
        bl      wait_for_field
        bl      draw_field
        bl      switch_display_on

each_field:
        bl      wait_for_field
        bl      swap_screens
        bl      draw_field
        b       each_field

@ Builds the next picture in the hidden screen, from back to front.
draw_field:
        push    {lr}
        bl      restore_backdrop
        bl      request_pad
        bl      play_music
        bl      add_stars
        bl      add_logo
        bl      add_cubes
        bl      read_pad                @ by now the transfer has had time to finish
        bl      steer_ship
        bl      update_sky
        bl      update_fireworks
        bl      add_reflection
        bl      add_glints
        bl      add_ship
        load    r0, hidden_screen
        ldr     r1, =KEEP_BIT_15
        pop     {lr}
        b       draw_cels

wait_for_field:
        ldr     r0, =time
        ldr     r1, [r0]
1:      ldr     r2, [r0]
        cmp     r2, r1
        beq     1b
        mov     pc, lr

enable_interrupt:
        adr     r0, vector
        ldmia   r0, {r0, r1}
        mov     r2, #FIQ_VECTOR
        stmia   r2, {r0, r1}
        mov     r1, #CLIO
        mov     r0, #INTERRUPT_LINE
        str     r0, [r1, #VINT1_LINE]
        mov     r0, #VINT1
        str     r0, [r1, #PENDING_CLEAR]
        str     r0, [r1, #ENABLE_SET]
        mov     r0, #SUPERVISOR_WITH_FIQ
        msr     cpsr_fc, r0
        mov     pc, lr

vector: ldr     pc, 1f
1:      .word   count_field

@ The FIQ handler. It has its own r8-r14, so there is nothing to save.
count_field:
        mov     r8, #CLIO
        mov     r9, #PLAYER_BUS_DONE    @ not enabled, but some emulators interrupt for it anyway
        str     r9, [r8, #PENDING1_CLEAR]
        ldr     r9, [r8, #PENDING]
        ands    r9, r9, #VINT1
        str     r9, [r8, #PENDING_CLEAR]
        load    r8, time
        addne   r8, r8, #1
        store   r8, time
        subs    pc, lr, #4

        .ltorg

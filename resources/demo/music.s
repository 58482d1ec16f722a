@ A barcarolle in F major for three voices, and the routine that plays it.

TICKS_PER_SECOND = 600                  @ a whole number each field, at 60 Hz and at 50
QUAVER          = 160                   @ in ticks; a bar has six
LOUDEST         = 0x7F00

@ Sets `pitch` to the DSP's phase step for a MIDI note number.
        .macro tune key
        pitch = 12441 << 8              @ C9, at 8372 Hz, with 8 bits of fraction
        .rept 120 - (\key)
          pitch = pitch - pitch * 460 / 8196    @ down a semitone
        .endr
        pitch = (pitch + 128) >> 8
        .endm

@ Defines names such as Bb4 as MIDI note numbers.
        .macro name_key letter, octave
        \letter\octave = key
        .endm

        .macro name_keys octave
        key = 12 * (\octave + 1)
        .irp letter, C, Db, D, Eb, E, F, Gb, G, Ab, A, Bb, B
          name_key \letter, \octave
          key = key + 1
        .endr
        .endm

        .irp octave, 2, 3, 4, 5, 6
          name_keys \octave
        .endr

@ A score is a list of notes, each a pitch and a length in ticks. It ends with 0.
        .macro notes key, quavers, others:vararg
        tune    \key
        .word   pitch << 16 | \quavers * QUAVER
        .ifnb \others
          notes \others
        .endif
        .endm

MAJOR           = 4
MINOR           = 3

        .macro harmony play
        \play F2, MAJOR;  \play A2, MINOR;  \play Bb2, MAJOR; \play C3, MAJOR
        \play D3, MINOR;  \play A2, MINOR;  \play Bb2, MAJOR; \play C3, MAJOR
        \play Bb2, MAJOR; \play C3, MAJOR;  \play A2, MINOR;  \play D3, MINOR
        \play G2, MINOR;  \play C3, MAJOR;  \play F2, MAJOR;  \play C3, MAJOR
        .word   0
        .endm

        .macro broken_chord root, third
        .irp interval, 12, 19, 24, 24+\third, 24, 19
          notes \root+\interval, 1
        .endr
        .endm

        .macro rocking_bass root, third
        notes   \root, 3, \root+7, 2, \root+\third, 1
        .endm

        .data
melody: notes   A5,2,  G5,1,  F5,2,  C5,1,      E5,3,  C5,2,  E5,1
        notes   F5,2,  G5,1,  F5,2,  D5,1,      E5,3,  G5,3
        notes   A5,2,  G5,1,  F5,2,  D5,1,      E5,3,  C5,2,  A4,1
        notes   Bb4,1, D5,1,  F5,1,  A5,3,      G5,6
        notes   D5,2,  F5,1,  Bb5,2, A5,1,      G5,3,  E5,2,  G5,1
        notes   A5,2,  C6,1,  A5,2,  E5,1,      F5,3,  D5,3
        notes   Bb4,2, D5,1,  G5,2,  F5,1,      E5,2,  D5,1,  E5,2,  G5,1
        notes   F5,6,                           C5,3,  E5,2,  G5,1
        .word   0
harp:   harmony broken_chord
bass:   harmony rocking_bass

@ A part is its score, the next note, and the ticks left until that note.
parts:  .word   melody, melody, 0
        .word   harp, harp, 0
        .word   bass, bass, 0

@ Each field, a voice loses its loudness shifted right by this much.
decays: .byte   5, 4, 5, 4, 4
        .balign 4

        variable loudness, 4 * VOICES

        .text

@ Starts a note of pitch r1 on voice r0. Keeps r0 and r2-r11.
strike:
        ldr     r12, =DSP_KNOBS + 4 * FIRST_KNOB
        str     r1, [r12, r0, lsl #3]
        ldr     r12, =loudness
        mov     r1, #LOUDEST
        str     r1, [r12, r0, lsl #2]
        mov     pc, lr

@ Moves the music on by one field.
play_music:
        push    {lr}
        load    r6, PAL_FLAG
        cmp     r6, #0
        moveq   r6, #TICKS_PER_SECOND / 60
        movne   r6, #TICKS_PER_SECOND / 50
        ldr     r5, =parts
        mov     r0, #MELODY
1:      ldmia   r5, {r2-r4}
        subs    r4, r4, r6
        bpl     2f
        ldr     r1, [r3]
        cmp     r1, #0
        moveq   r3, r2                  @ da capo
        ldr     r1, [r3], #4
        mov     r7, r1, lsl #16
        add     r4, r4, r7, lsr #16
        mov     r1, r1, lsr #16
        bl      strike
2:      stmia   r5!, {r2-r4}
        add     r0, r0, #1
        cmp     r0, #BASS
        bls     1b

        ldr     r0, =loudness
        ldr     r1, =decays
        ldr     r2, =DSP_KNOBS + 4 * (FIRST_KNOB + 1)
        mov     r3, #VOICES
3:      ldr     r4, [r0]
        str     r4, [r2], #8
        ldrb    r5, [r1], #1
        rsb     r6, r4, #0
        add     r4, r4, r6, asr r5      @ rounds down, and so reaches silence
        str     r4, [r0], #4
        subs    r3, r3, #1
        bne     3b
        pop     {pc}

        .ltorg

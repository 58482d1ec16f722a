@ The synthesiser: a DSP program that runs once for each of the 44,100 samples in a second.
@
@ Four FM voices and a noise source are mixed to stereo. An echo goes out to RAM and comes back
@ by DMA. The ARM plays it by turning two knobs for each voice: pitch and loudness.

@ ---- The DSP's instructions

A_OPERAND       = 1 << 10               @ the ALU's two inputs; the default is the accumulator
A_PRODUCT       = 3 << 10
B_OPERAND       = 1 << 8
B_SECOND        = 2 << 8
B_PRODUCT       = 3 << 8
TWO_FACTORS     = 1 << 12               @ otherwise the accumulator is the second factor
ALU_NEGATE      = 1 << 4
ALU_ADD         = 2 << 4
ALU_SUBTRACT    = 4 << 4

@ What each form leaves in the accumulator. One more operand names a place to store it.
SAME            = 0                                             @ acc
NEGATE          = ALU_NEGATE                                    @ -acc
PLUS            = B_OPERAND | ALU_ADD                           @ acc + a
SUM             = A_OPERAND | B_SECOND | ALU_ADD                @ a + b
DIFFERENCE      = A_OPERAND | B_SECOND | ALU_SUBTRACT           @ a - b
TIMES           = A_PRODUCT                                     @ acc * a
TIMES_PLUS      = A_PRODUCT | B_OPERAND | ALU_ADD               @ acc * a + b
TIMES_FROM      = A_OPERAND | B_PRODUCT | ALU_SUBTRACT          @ b - acc * a
PRODUCT         = TWO_FACTORS | A_PRODUCT                       @ a * b
PLUS_PRODUCT    = TWO_FACTORS | A_PRODUCT | ALU_ADD             @ acc + a * b

DOUBLED         = 1                     @ shifts of the result
QUADRUPLED      = 2
OVER_256        = 10

RETURN          = 0x8200
SLEEP           = 0x8380
CALL            = 0x8800
MOVE_TO         = 0x9800
IF_POSITIVE     = 0xC800

AT              = 0x8000                @ an operand that is a data address
UPDATED         = 1 << 11               @ and that also receives the result
FRACTION        = 0xE000                @ an operand that is a constant, in 4096ths

        .macro dsp form, operands:vararg
        count = 0
        .ifnb \operands
          .irp operand, \operands
            count = count + 1
          .endr
        .endif
        .word   (count & 3) << 13 | \form
        .word   \operands
        .endm

        .macro dsp_jump kind, label
        .word   \kind + (\label - synthesiser) / 4
        .endm

@ ---- The DSP's data addresses

FIRST_KNOB      = 0x008
NOISE           = AT | 0x0EA
ECHO_RETURN     = AT | 0x0F0
AUDIO_LOCK      = 0x3EB
ECHO_SEND       = AT | 0x3F0
DAC_LEFT        = AT | 0x3FE
DAC_RIGHT       = AT | 0x3FF

SAW             = AT | 0x108
RUMBLE          = AT | 0x109
ECHO            = AT | 0x10A
PHASES          = AT | 0x110            @ a word for each voice
LEVELS          = AT | 0x118
OUTPUTS         = AT | 0x120

MELODY          = 0
HARP            = 1
BASS            = 2
CHIME           = 3
BOOM            = 4
VOICES          = 5

ECHO_BYTES      = 2 * 17640             @ 0.4 s
ECHO_LEAD       = 64                    @ reading this far ahead of writing gives the oldest sound

@ A sine wave whose phase is bent by a second one, so that loud notes are also bright.
        .macro fm_voice voice, ratio, depth
        knobs = AT | (FIRST_KNOB + 2 * \voice)
        dsp     DIFFERENCE | OVER_256, knobs+1, LEVELS+\voice   @ glide, to avoid clicks
        dsp     PLUS, UPDATED+LEVELS+\voice
        dsp     SUM | \ratio, PHASES+\voice, knobs
        dsp_jump CALL, dsp_sine
        dsp     TIMES, LEVELS+\voice
        dsp     TIMES_PLUS, FRACTION+\depth, PHASES+\voice
        dsp_jump CALL, dsp_sine
        dsp     TIMES, LEVELS+\voice, OUTPUTS+\voice
        dsp     SUM, UPDATED+PHASES+\voice, knobs
        .endm

        .macro mix output, melody, harp, bass, chime, boom, echo
        dsp     PRODUCT, FRACTION+\melody, OUTPUTS+MELODY
        dsp     PLUS_PRODUCT, FRACTION+\harp, OUTPUTS+HARP
        dsp     PLUS_PRODUCT, FRACTION+\bass, OUTPUTS+BASS
        dsp     PLUS_PRODUCT, FRACTION+\chime, OUTPUTS+CHIME
        dsp     PLUS_PRODUCT, FRACTION+\boom, OUTPUTS+BOOM
        dsp     PLUS_PRODUCT, FRACTION+\echo, ECHO, \output
        .endm

        .data
synthesiser:
        .word   MOVE_TO | AUDIO_LOCK, FRACTION | 0x1000         @ run in step with the DAC

        fm_voice MELODY, SAME, 3400
        fm_voice HARP, DOUBLED, 2400
        fm_voice BASS, SAME, 4000
        fm_voice CHIME, QUADRUPLED, 2000

        dsp     PRODUCT, FRACTION+3900, RUMBLE                  @ low-pass filtered noise
        dsp     PLUS_PRODUCT, FRACTION+400, NOISE, RUMBLE
        dsp     TIMES, AT+FIRST_KNOB+2*BOOM+1, OUTPUTS+BOOM

        .word   MOVE_TO | ECHO, ECHO_RETURN
        @                  melody  harp  bass  chime  boom  echo
        mix     DAC_LEFT,    1000,  950, 1150,   900, 1500,  700
        mix     DAC_RIGHT,   1250,  500, 1150,   900, 1500, 1500
        mix     ECHO_SEND,   1000,  900,    0,  1100,  900, 1500
        .word   SLEEP

@ Turns a phase x in the accumulator into 2x(1 - |x|), which is close to half a sine wave's height.
dsp_sine:
        dsp     SAME, SAW
        dsp_jump IF_POSITIVE, dsp_parabola
        dsp     NEGATE
dsp_parabola:
        dsp     TIMES_FROM | DOUBLED, SAW, SAW
        .word   RETURN
synthesiser_end:

        variable echo_buffer, ECHO_BYTES

        .text

start_synthesiser:
        mov     r0, #0
        store   r0, DSP_RUN
        store   r0, DSP_RESET
        ldr     r0, =synthesiser
        ldr     r1, =synthesiser_end
        ldr     r2, =DSP_CODE
1:      ldr     r3, [r0], #4
        str     r3, [r2], #4
        cmp     r0, r1
        bne     1b

        ldr     r4, =TO_DSP_0 | FROM_DSP_0
        store   r4, CLIO + FIFO_INIT
        ldr     r0, =echo_buffer        @ both channels go round the buffer for ever
        ldr     r1, =ECHO_BYTES - 4
        mov     r2, r0
        mov     r3, r1
        ldr     r12, =MADAM + DMA_FROM_DSP
        stmia   r12, {r0-r3}
        add     r0, r0, #ECHO_LEAD
        sub     r1, r1, #ECHO_LEAD
        ldr     r12, =MADAM + DMA_TO_DSP
        stmia   r12, {r0-r3}
        store   r4, CLIO + DMA_ENABLE

        mov     r0, #1
        store   r0, DSP_RUN
        mov     pc, lr

        .ltorg

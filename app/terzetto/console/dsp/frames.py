"""Runs the DSP up to the current time, and schedules its next batch of frames."""

from terzetto.console.clock import SAMPLE, end_slice, now
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.dsp.execute import run_frame
from terzetto.console.dsp.fifos import frames_to_a_buffer_end
from terzetto.console.dsp.ports import as_word
from terzetto.console.dsp.state import LEFT_DAC, RIGHT_DAC
from terzetto.console.dsp.translate import translate_afresh
from terzetto.console.machine import AUDIO_EVENT, FIELD_EVENT, IN_DSP, Machine

LONGEST_BATCH = 96  # frames, and so the latest that an interrupt which we did not expect can be


@inline
def _plan_next_batch(m: Machine) -> None:
    dsp = m.dsp
    deadline = dsp.next_frame + (frames_to_a_buffer_end(m, LONGEST_BATCH) - 1) * SAMPLE
    expected = dsp.last_interrupt + dsp.interrupt_period  # programs use it as a steady clock
    if expected >= dsp.next_frame:
        deadline = min(deadline, expected)
    m.clock.deadlines[AUDIO_EVENT] = deadline
    end_slice(m)


@unit
def catch_up_dsp(m: Machine) -> None:
    dsp, out = m.dsp, m.output
    caller, out.activity = out.activity, IN_DSP
    until = min(now(m), m.clock.deadlines[FIELD_EVENT])
    while dsp.next_frame <= until:
        if dsp.running:
            if not m.translation.step_count:
                translate_afresh(m)
            run_frame(m)
        out.samples[2 * out.sample_count] = as_word(dsp.data[LEFT_DAC])
        out.samples[2 * out.sample_count + 1] = as_word(dsp.data[RIGHT_DAC])
        out.sample_count += 1
        dsp.next_frame += SAMPLE
    _plan_next_batch(m)
    out.activity = caller

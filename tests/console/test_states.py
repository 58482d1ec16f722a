import json
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto import Button, Console, Region, TerzettoError
from terzetto.console.bus import write_device
from terzetto.core.crash import StoppedError
from tests.support.demo import DEMO_DISC
from tests.support.machine import CLIO, console_running, play, program_disc


@pytest.fixture(scope="module")
def state():
    console = Console(DEMO_DISC)
    play(console, 25, Button.A)
    return console.save_state()


def rewritten(state, change):
    """The state as another version might have written it. `change` edits a dict of arrays."""
    length = int.from_bytes(state[8:12], "little")
    directory, position, fields = json.loads(state[12 : 12 + length]), 12 + length, {}
    for name, kind, shape in directory["fields"]:
        fields[name] = np.ndarray(shape, kind, state, position)
        position += fields[name].nbytes
    fields = change(fields)
    directory["fields"] = [(name, a.dtype.str, a.shape) for name, a in fields.items()]
    text = json.dumps(directory).encode()
    return (
        state[:8]
        + struct.pack("<I", len(text))
        + text
        + b"".join(a.tobytes() for a in fields.values())
    )


@pytest.mark.parametrize("fields_before", [0, 1, 33])
def test_a_loaded_state_goes_on_bit_for_bit(fields_before):
    original, other = Console(DEMO_DISC), Console(DEMO_DISC, Region.PAL)
    play(original, fields_before, Button.B)
    play(other, 50, Button.P)
    other.load_state(original.save_state())
    assert play(other, 30, Button.LEFT) == play(original, 30, Button.LEFT)
    assert other.save_state() == original.save_state()
    assert other.field_rate == original.field_rate


def test_a_loaded_state_runs_its_own_dsp_program(tmp_path):
    def console_writing_to(dac):
        console = console_running(tmp_path, "b .")
        for address, word in enumerate([0x9800 | dac, 0xC100, 0x8380]):  # MOVE dac, #256; SLEEP
            write_device(console.machine, CLIO + 0x2000 + 4 * address, word)
        write_device(console.machine, CLIO + 0x17FC, 1)
        play(console, 2)
        return console

    left, right = console_writing_to(0x3FE), console_writing_to(0x3FF)
    right.load_state(left.save_state())
    assert right.run_field().audio[-1].tolist() == [256, 0]


def test_fields_are_found_by_name_whatever_their_order_width_or_company(state):
    def reshuffle(fields):
        widened = {name: values.astype(">i8") for name, values in reversed(fields.items())}
        del widened["drive.tray_closes"]
        return {"from.another.version": np.arange(3), **widened}

    console = Console(DEMO_DISC)
    console.load_state(rewritten(state, reshuffle))
    assert console.save_state() == state


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda state: b"", "not a Terzetto"),
        (lambda state: state[:6], "damaged"),
        (lambda state: state[:-1], "damaged"),
        (lambda state: state + b"\0", "damaged"),
        (lambda state: state[:4] + b"\x09" + state[5:], "newer version"),
        (lambda state: rewritten(state, lambda f: {**f, "cpu.r": np.zeros(3, int)}), "damaged"),
        (lambda state: rewritten(state, lambda f: {**f, "cpu.r": np.zeros(16)}), "damaged"),
        (
            lambda state: rewritten(state, lambda f: {**f, "dsp.next_frame": np.array(-(2**60))}),
            "damaged",
        ),
        (lambda state: rewritten(state, lambda f: {}), "damaged"),
    ],
)
def test_a_spoilt_state_is_refused_and_changes_nothing(state, spoil, reason):
    console = Console(DEMO_DISC)
    before = console.save_state()
    with pytest.raises(TerzettoError, match=reason):
        console.load_state(spoil(state))
    assert console.save_state() == before


def test_another_disc_s_state_is_refused(tmp_path, state):
    with pytest.raises(TerzettoError, match="another disc"):
        console_running(tmp_path, "b .").load_state(state)


def test_states_belong_to_the_disc_that_is_in_the_drive(tmp_path):
    console = console_running(tmp_path, "b .")
    of_first = console.save_state()
    second = program_disc(tmp_path / "2.iso", "b .", name=b"second")
    console.change_disc(second)
    Console(second).load_state(console.save_state())
    with pytest.raises(TerzettoError, match="another disc"):
        console.load_state(of_first)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 4500), st.binary(min_size=1, max_size=4))
def test_a_garbled_directory_is_refused_or_loads_whole(state, position, junk):
    console = Console(DEMO_DISC)
    before = console.save_state()
    try:
        console.load_state(state[:position] + junk + state[position + len(junk) :])
    except TerzettoError:
        assert console.save_state() == before
    else:
        assert console.save_state() != before


def test_a_state_saved_at_a_breakpoint_gives_a_new_console_a_whole_picture():
    stopped, new = Console(DEMO_DISC), Console(DEMO_DISC)
    play(stopped, 20)
    stopped.debugger.add_breakpoint(stopped.machine.cpu.next_pc)
    with pytest.raises(StoppedError):
        stopped.run_field()
    new.load_state(stopped.save_state())
    assert new.run_field().picture.pixels.shape == (240, 320)

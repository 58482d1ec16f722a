"""What scripts do with a Console besides running it."""

import random

import numpy as np
import pytest

from terzetto import Button, Console, Mouse, TerzettoError
from terzetto.console.replay import CpuReplayer
from terzetto.core.cheats import SIZES, Cheat, apply_cheats
from terzetto.core.console_settings import DRAM_SIZE, RAM_SIZE
from terzetto.core.draw_log import ReplayOptions
from terzetto.storage.states.file import Label, pack_state, read_state
from tests.support.demo import DEMO_DISC
from tests.support.machine import assemble, bootable_volume, program_disc
from tests.support.projects import rewrite
from tests.support.replay import samples_of


@pytest.fixture
def console():
    return Console(DEMO_DISC)


def test_bytes_are_big_endian_at_any_alignment(console):
    chance, model = random.Random(1), bytearray(console.read_bytes(0, RAM_SIZE))
    for _ in range(300):
        data = chance.randbytes(chance.randrange(12))
        address = chance.choice([0, DRAM_SIZE - 8, RAM_SIZE - 20]) + chance.randrange(10)
        console.write_bytes(address, data)
        model[address : address + len(data)] = data
        assert console.read_bytes(address, len(data)) == data
    assert np.array_equal(console.memory, np.frombuffer(model, ">u4"))


@pytest.mark.parametrize(("address", "size"), [(-1, 1), (RAM_SIZE - 1, 2), (1 << 40, 1)])
def test_a_range_outside_ram_is_refused_whole(console, address, size):
    before = console.save_state()
    with pytest.raises(TerzettoError, match="do not lie in the memory"):
        console.write_bytes(address, b"\xff" * size)
    with pytest.raises(TerzettoError, match="do not lie in the memory"):
        console.read_bytes(address, size)
    assert console.save_state() == before


def test_a_patch_reaches_an_instruction_that_is_already_fetched(console):
    cpu = console.machine.cpu
    cpu.prefetched_count = 2
    console.write_bytes(cpu.next_pc + 4, bytes.fromhex("e3a00007"))
    assert cpu.prefetched[1] == 0xE3A0_0007


@pytest.mark.parametrize("through", ["bytes", "words"])
def test_a_write_to_vram_shows_at_a_higher_resolution(tmp_path, through):
    console, replayer = (
        Console(program_disc(tmp_path / "a.iso", "b .")),
        CpuReplayer(ReplayOptions(2)),
    )
    console.keep_draw_log()
    for _ in range(3):
        replayer.draw(console.run_field().picture)
    address = DRAM_SIZE + 0xC_0000 + 4 * 1000  # in the boot's frame buffer
    if through == "bytes":
        console.write_bytes(address + 2, b"\x7f\xff")
    else:
        console.memory[address // 4] = 0x7FFF
    picture = console.run_field().picture

    assert np.count_nonzero(picture.pixels) == 1
    assert np.array_equal(samples_of(replayer.draw(picture))[::2, ::2] & 0xFFFF, picture.pixels)


@pytest.mark.parametrize("controller", [Button.A | Button.P, Button.NONE, Mouse(3)])
def test_a_bare_controller_is_a_chain_of_one(console, controller):
    console.run_field([controller])
    expected = bytes(console.machine.player_bus)
    console.run_field(controller)
    assert bytes(console.machine.player_bus) == expected


def test_every_form_of_a_state_loads(console, tmp_path):
    state = console.save_state()
    label = Label("a", "b", DEMO_DISC, 0, b"")
    for contents in (state, pack_state(state), pack_state(state, label)):
        (path := tmp_path / "slot-1.state").write_bytes(contents)
        assert read_state(path) == state
        for form in (contents, bytearray(contents), path, str(path)):
            console.run_field()
            console.load_state(form)
            assert console.save_state() == state
    with pytest.raises(TerzettoError, match="damaged"):
        console.load_state(pack_state(state)[:-9])


def test_a_reset_starts_a_rebuilt_disc(tmp_path):
    source = "mov r0, #0x100000; mov r1, #{}; str r1, [r0]; b ."
    console = Console(disc := program_disc(tmp_path / "a.iso", source.format(1)))
    state = console.save_state()
    rewrite(disc, bootable_volume(assemble(source.format(2))))
    console.reset()
    console.run_field()

    assert (console.read_bytes(0x10_0003, 1), console.field_number) == (b"\2", 1)
    with pytest.raises(TerzettoError, match="another disc"):
        console.load_state(state)


def test_cheats_are_written_as_if_one_by_one(console):
    chance = random.Random(1)
    start, wanted = 0x1F_FFE0, bytearray(console.read_bytes(0x1F_FFE0, 70))  # across VRAM's start
    cheats = tuple(
        Cheat(start + chance.randrange(64), chance.randbytes(chance.choice(SIZES)))
        for _ in range(30)
    )
    for address, value in cheats:
        wanted[address - start : address - start + len(value)] = value

    apply_cheats(console, cheats)
    with pytest.raises(TerzettoError, match="do not lie in the memory"):
        apply_cheats(console, (Cheat(start, b"none"), Cheat(0x2F_FFFE, b"fits")))

    assert console.read_bytes(start, 70) == wanted

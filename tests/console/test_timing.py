"""Console time, against P2i Lab's published measurements of a Panasonic FZ-10."""

import pytest

from terzetto.console.clio.beam import NTSC_LINE, line_at
from terzetto.console.clock import MICROSECOND, MILLISECOND, SECOND
from terzetto.console.drive.seek import arrival_time
from terzetto.console.machine import PLAYER_BUS_EVENT
from tests.support.machine import CLIO, MADAM, console_running, play

FIELD_US = 16_683
OS_US_A_FIELD = 880  # what the same console's OS took in each field, which these loops do not run
SECTOR = SECOND // 150


@pytest.mark.parametrize(
    ("body", "multiplier", "passes", "console_us"),
    [
        ("", 0, 32768, 15856),
        ("add r4, r5, r6, lsl #3", 0, 32768, 18608),
        ("add r4, r5, r6, lsl r7", 0, 32768, 22704),
        ("addeq r4, r5, r6", 0, 32768, 18608),
        ("bl 2f; 2:", 0, 32768, 28784),
        ("add pc, pc, #0; nop", 0, 32768, 28912),
        ("mul r4, r5, r1", 0, 16384, 11712),
        ("mul r4, r5, r1", 0xFFFF, 16384, 22656),
        ("mla r4, r5, r1, r6", 0xFFFF_FFFF, 16384, 32816),
        ("ldr r4, [r2]; ldr r5, [r2, #4]", 0, 16384, 21936),
        ("strb r4, [r2]", 0, 16384, 15072),
        ("ldmia r2, {r4-r9, r12, r14}", 0, 16384, 24720),
        ("stmia r2, {r4-r7}", 0, 16384, 19216),
        ("swp r4, r5, [r2]", 0, 16384, 18560),
        (".rept 1024; nop; .endr", 0, 128, 11840),
    ],
)
def test_a_loop_takes_the_console_s_time(tmp_path, body, multiplier, passes, console_us):
    program = f"ldr r1, ={multiplier}; mov r2, #0x4000; mov r0, #0; b 1f; .ltorg\n"
    console = console_running(tmp_path, f"{program} 1: {body}; adds r0, r0, #1; bne 1b")
    play(console, 10)
    passes_a_field = console.machine.cpu.r[0] / 10 * (1 - OS_US_A_FIELD / FIELD_US)
    assert passes / passes_a_field * FIELD_US == pytest.approx(console_us, rel=0.03)


@pytest.mark.parametrize(("size", "console_line"), [(24, 40), (32, 47.5), (36, 52)])
def test_the_controllers_interrupt_when_their_bytes_have_been_shifted(bench, size, console_line):
    bench.m.clio.field_start = bench.m.clock.slice_end - 9 * NTSC_LINE  # where the OS starts it
    for offset, value in ((0x570, 0x2000), (0x574, size - 4), (0x08, 0x8000)):
        bench.write(MADAM + offset, value)
    assert bench.read(CLIO + 0x60) == 0
    line = line_at(bench.m, bench.m.clock.deadlines[PLAYER_BUS_EVENT])
    assert line == pytest.approx(console_line, abs=0.5)
    bench.run_field()
    assert bench.read(CLIO + 0x60) == 1


@pytest.mark.parametrize(("command", "busy"), [(2, [0, 0, 0]), (3, [1, 1, 0])])
def test_the_matrix_engine_is_busy_while_it_divides(bench, command, busy):
    bench.write(MADAM + 0x7FC, command)
    seen = []
    for _ in busy:
        seen.append(bench.read(MADAM + 0x7F8))
        bench.wait(2 * MICROSECOND)
    assert seen == busy


FORWARD = (1, 2, 4, 5, 9, 13, 17, 33, 65, 129)
BACKWARD = (0, -1, -2, -8, -64)
STEPS = [
    (5000, FORWARD, (6.7, 82.0, 95.5, 33.6, 60.5, 87.3, 45.6, 84.4, 93.2, 110.0)),
    (35000, FORWARD, (6.7, 92.9, 106.4, 33.6, 60.5, 87.3, 114.2, 62.8, 118.8, 70.9)),
    (65000, FORWARD, (6.7, 102.4, 115.9, 33.6, 60.5, 87.4, 114.2, 132.8, 80.8, 65.1)),
    (14000, BACKWARD, (72.0, 65.3, 58.6, 90.3, 73.5)),
    (40000, BACKWARD, (81.1, 74.4, 67.6, 108.5, 56.0)),
    (65000, BACKWARD, (89.0, 82.3, 75.6, 124.1, 103.1)),
]


def step_ms(last, step, wait=0):
    """From reading one sector, and then waiting, to having read another."""
    return (arrival_time(last + step, last + 1, SECTOR, wait, SECTOR) - wait) / MILLISECOND


@pytest.mark.parametrize(("last", "steps", "console_ms"), STEPS)
def test_a_short_seek_waits_for_the_disc_to_turn(last, steps, console_ms):
    assert [step_ms(last, step) for step in steps] == pytest.approx(console_ms, abs=5)


@pytest.mark.parametrize(
    ("step", "console_ms"), [(256, 100), (1024, 116), (4096, 157), (32768, 273), (60000, 302)]
)
def test_a_long_seek_is_within_a_turn_of_the_console_s(step, console_ms):
    assert step_ms(2000, step) == pytest.approx(console_ms, abs=45)


def test_an_idle_drive_has_read_a_little_way_ahead():
    assert step_ms(5000, 8, wait=2 * SECOND) < 0 < step_ms(5000, 16, wait=2 * SECOND)

import random

import pytest

from terzetto.console.clio.beam import NTSC_LINE, PAL_LINE
from terzetto.console.clio.interrupts import PLAYER_BUS
from terzetto.console.clock import MICROSECOND
from terzetto.core import Region
from tests.support.machine import CLIO, MADAM, Bench, console_running

SCAN = 16 * MICROSECOND
PENDING, CLEAR_PENDING, ENABLE, VCNT = CLIO + 0x40, CLIO + 0x44, CLIO + 0x48, CLIO + 0x34


def set_timer(bench, number, count, reload, control):
    bench.write(CLIO + 0x100 + 8 * number, count)
    bench.write(CLIO + 0x104 + 8 * number, reload)
    bench.write(CLIO + 0x200 + (number & 8), control << 4 * (number & 7))


def test_a_reloading_timer_has_a_period_of_reload_plus_one(bench):
    set_timer(bench, 1, count=2, reload=4, control=3)
    seen = []
    for _ in range(8):
        bench.wait(SCAN)
        seen.append((bench.read(CLIO + 0x108), bench.read(PENDING) >> 10))
        bench.write(CLEAR_PENDING, 1 << 10)
    assert seen == [(1, 0), (0, 0), (4, 1), (3, 0), (2, 0), (1, 0), (0, 0), (4, 1)]


def test_a_one_shot_timer_stops_itself(bench):
    set_timer(bench, 3, count=936, reload=0, control=1)
    bench.wait(936 * SCAN)
    assert bench.read(PENDING) == 0
    bench.wait(SCAN)
    assert [bench.read(CLIO + offset) for offset in (0x40, 0x118, 0x200)] == [1 << 9, 0xFFFF, 0]


def test_the_time_of_day_cascade(bench):
    set_timer(bench, 0, 62499, 62499, 3)
    set_timer(bench, 1, 0xFFFF, 0xFFFF, 7)
    set_timer(bench, 2, 0xFFFF, 0xFFFF, 7)
    bench.wait(2_500_000 * MICROSECOND)
    assert [bench.read(CLIO + 0x100 + 8 * n) for n in range(3)] == [31249, 0xFFFD, 0xFFFF]


@pytest.mark.parametrize("seed", range(8))
def test_working_counts_out_late_equals_visiting_each_timer_every_scan(bench, seed):
    rng = random.Random(seed)
    timers = [
        [rng.randrange(6), rng.randrange(4), rng.choice([1, 3, 3, 5, 7, 7])] for _ in range(16)
    ]
    for number, timer in enumerate(timers):
        set_timer(bench, number, *timer)
    pending = 0
    for scans in (1, 2, 7, 300):
        bench.wait(scans * SCAN)
        for _ in range(scans):
            carry = False
            for number, timer in enumerate(timers):
                count, reload, control = timer
                counts = control & 1 and (carry or not control & 4)
                carry = counts and count == 0
                if carry:
                    timer[::2] = (reload, control) if control & 2 else (0xFFFF, control & ~1)
                    pending |= (number & 1) << 10 - number // 2
                elif counts:
                    timer[0] -= 1
        assert [bench.read(CLIO + 0x100 + 8 * n) for n in range(16)] == [t[0] for t in timers]
        assert bench.read(PENDING) == pending


def test_a_cascade_interrupts_on_time(tmp_path):
    console = console_running(
        tmp_path,
        """
        ldr r0, =0x03400000
        ldr r1, =0xE51FF004 @ ldr pc, [pc, #-4]
        adr r2, handler
        mov r3, #0x1C
        stmia r3, {r1, r2}
        mov r1, #9
        str r1, [r0, #0x120]
        str r1, [r0, #0x124]
        mov r1, #29
        str r1, [r0, #0x128]
        mvn r1, #0
        str r1, [r0, #0x100]
        mov r1, #0x100
        str r1, [r0, #0x48]
        ldr r1, =0x00530001
        str r1, [r0, #0x200]
        msr cpsr_fc, #0x13
        b .
        handler: ldr r4, [r0, #0x100]
        b .
        """,
    )
    console.run_field()
    assert 0xFFFF - console.machine.cpu.r[4] == 10 * 30


def test_the_second_word_shows_in_the_first_only_while_enabled(bench):
    bench.write(MADAM + 0x574, -4)
    bench.write(MADAM + 0x08, 0x8000)
    bench.run_field()
    assert (bench.read(CLIO + 0x60), bench.read(PENDING)) == (1 << PLAYER_BUS - 32, 0)
    bench.write(CLIO + 0x68, 1)
    assert bench.read(PENDING) == bench.read(ENABLE) == 0x8000_0000
    bench.write(CLIO + 0x64, 1)
    assert (bench.read(CLIO + 0x60), bench.read(PENDING)) == (0, 0)


@pytest.mark.parametrize(
    ("region", "line", "last"), [(Region.NTSC, NTSC_LINE, 265), (Region.PAL, PAL_LINE, 315)]
)
def test_the_vertical_counter_shows_every_line_and_the_field(region, line, last):
    bench = Bench(region)
    for odd in (1, 0):
        bench.run_field()
        bench.m.clock.slice_end = bench.m.clio.field_start
        seen = []
        for _ in range(last + odd - 3):
            seen.append(bench.read(VCNT))
            bench.wait(line)
        assert seen == [n | odd << 11 for n in range(4, last + odd + 1)]


@pytest.mark.parametrize(("region", "samples"), [(Region.NTSC, 735.735), (Region.PAL, 882)])
def test_fields_last_as_long_as_the_standard_says(region, samples):
    bench = Bench(region)
    total = sum(len(bench.run_field().audio) for _ in range(200))
    assert total == pytest.approx(200 * samples, abs=1)


def test_a_line_interrupt_fires_once_a_field_even_if_its_line_is_written_again(tmp_path):
    console = console_running(
        tmp_path,
        """
        ldr r0, =0x03400000
        mov r1, #50
        str r1, [r0, #0x0C]
        1: ldr r2, [r0, #0x40]
        tst r2, #2
        beq 1b
        str r2, [r0, #0x44]
        mvn r2, #0
        str r2, [r0, #0x0C]
        str r1, [r0, #0x0C]
        ldr r5, [r0, #0x34]
        add r4, r4, #1
        b 1b
        """,
    )
    for _ in range(3):
        console.run_field()
    assert console.machine.cpu.r[4:6] == [3, 50]


def test_random_numbers_vary_but_repeat_from_run_to_run():
    runs = [[bench.read(CLIO + 0x3C) for _ in range(50)] for bench in (Bench(), Bench())]
    assert runs[0] == runs[1]
    assert len(set(runs[0])) == 50


def test_the_rom_bank_pin_swaps_in_the_kanji_rom():
    bench = Bench(bios=b"BOOT", kanji_rom=b"FONT")
    assert bench.read(0x0300_0000).to_bytes(4) == b"BOOT"
    bench.write(CLIO + 0x84, 0x44)
    assert bench.read(0x0300_0000).to_bytes(4) == b"FONT"

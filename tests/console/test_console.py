"""The whole machine, on the demo disc and on small programs."""

from pathlib import Path

import psutil
import pytest

from terzetto import Button, Console, ConsoleSettings, Region, TerzettoError, palette_pass
from terzetto.boot import build_rom, plan_boot
from terzetto.core.nvram import blank_nvram
from terzetto.disc import open_disc
from tests.support.demo import DEMO_DISC, locate_ship
from tests.support.machine import console_running, play, program_disc

COUNTS_BOOTS = """
    ldr r0, =0x03140000 + 4 * 1000
    ldr r1, [r0]
    add r1, r1, #1
    str r1, [r0]
"""
SOFT_RESET_ON_NEW_MEDIA = """
    ldr r2, =0x03400000
    1: ldr r1, [r2, #0x540]
    tst r1, #0x80
    beq 1b
    mov r0, #0
    mov r1, #0x30
    str r1, [r2, #0x28]
    mov r5, r0
    b .
"""
LIGHTS_THE_SCREEN = "ldr r0, =0x2C0000 + 4 * 320 * 50; mvn r1, #0; str r1, [r0]\n"
WAITS_A_SECOND = "ldr r5, =2170000; 9: subs r5, r5, #1; bne 9b\n"


def prints(text):
    return f"""
        ldr r0, =0x03300000
        adr r1, 2f
        1: ldrb r2, [r1], #1
        cmp r2, #0
        strne r2, [r0]
        bne 1b
        b 3f
        2: .asciz "{text}"
        .balign 4
        3:
    """


@pytest.mark.parametrize("instant_cels", [False, True])
@pytest.mark.parametrize("shortcut", ["skip_idle_loops", "fast_paths"])
def test_shortcuts_change_nothing(shortcut, instant_cels):
    results = []
    for taken in (True, False):
        settings = ConsoleSettings(instant_cels, **{shortcut: taken})
        console = Console(DEMO_DISC, settings=settings)
        results.append((play(console, 40, Button.A | Button.RIGHT), console.save_state()))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "loop",
    [
        "1: ldr r0, [sp]; mov r0, r0, lsl #1; str r0, [sp]; b 1b",  # the OS's idle task
        "1: add r0, r0, #1; b 1b",
        "1: ldr r0, [sp]; add r0, r0, #1; str r0, [sp]; mov r0, #0; b 1b",
        "ldr r1, =0x03400034; 1: ldr r0, [r1]; cmp r0, r2; addne r3, r3, #1; mov r2, r0; b 1b",
        "ldr r1, =0x0340003C; 1: ldr r0, [r1]; mov r0, #0; b 1b",
        "ldr r1, =0x03400030; 1: ldr r0, [r1]; cmp r0, #20; addlo r3, r3, #1; mov r0, #0; b 1b",
        "1: msr cpsr_fc, #0xD1; add r8, r8, #1; msr cpsr_fc, #0xD3; b 1b",
        # The stack and the mode change, and change back.
        "1: mov r0, #1; str r0, [sp]; mov r0, #2; str r0, [sp]; b 1b",
        "1: msr cpsr_fc, #0xD1; push {r0}; msr cpsr_fc, #0xD3; b 1b",
        "1: msr cpsr_fc, #0xD1; mrs r8, spsr; eor r8, r8, #0x80000000; msr spsr_fc, r8; mov r8, #0;"
        "msr cpsr_fc, #0xD3; b 1b",
        "1: mov r0, #90; 2: str r0, [sp]; subs r0, r0, #1; bne 2b; b 1b",
        "1: mov r0, #120; 2: str r0, [sp]; subs r0, r0, #1; bne 2b; ldr r0, [sp, #-4];"
        "add r0, r0, #1; str r0, [sp, #-4]; b 1b",
    ],
)
def test_only_loops_that_do_nothing_are_skipped(tmp_path, loop):
    consoles = [console_running(tmp_path, loop, skip_idle_loops=skip) for skip in (True, False)]
    for console in consoles:
        play(console, 5)
    assert consoles[0].save_state() == consoles[1].save_state()


@pytest.mark.parametrize(
    "handler", ["add r9, r9, #1", "mov r9, #1; str r9, [r1]", "add r0, r0, #1"]
)
def test_an_idle_loop_sees_what_an_interrupt_changed(tmp_path, handler):
    source = f"""
        mov r1, #0x1C; ldr r0, =0xE51FF004; adr r2, 3f; stmia r1, {{r0, r2}}  @ FIQ's vector
        ldr r1, =0x03400000; mov r0, #100; str r0, [r1, #8]; mov r0, #1; str r0, [r1, #0x48]
        mov r0, #0; mov r1, #0x100000; msr cpsr_fc, #0x93
    1:  ldr r2, [r1]; orrs r2, r2, r0; beq 1b
        add r3, r3, #1; mov r0, #0; str r0, [r1]; b 1b
    3:  {handler}
        ldr r8, =0x03400044; mov r10, #1; str r10, [r8]; subs pc, lr, #4
    """
    consoles = [console_running(tmp_path, source, skip_idle_loops=skip) for skip in (True, False)]
    for console in consoles:
        play(console, 5)
    assert consoles[0].machine.cpu.r[3] == (0 if handler.startswith("add r9") else 5)
    assert consoles[0].save_state() == consoles[1].save_state()


def test_a_long_loop_that_calls_the_os_is_found_to_be_idle(tmp_path):
    source = """
        ldr r0, =0xE1B0F00E; mov r1, #8; str r0, [r1]  @ the system call only returns
        msr cpsr_fc, #0xD0; mov sp, #0x100000
    1:  mov r0, #20
    2:  push {r0}; swi 0; pop {r0}; subs r0, r0, #1; bne 2b
        b 1b
    """
    console = console_running(tmp_path, source)
    play(console, 5)
    assert console.machine.watch.length == 2 + 20 * 6


@pytest.mark.parametrize("overclock", [0.5, 1, 2])
def test_the_cpu_runs_at_its_clock_rate(tmp_path, overclock):
    console = console_running(tmp_path, "1: add r0, r0, #1; b 1b", overclock=overclock)
    play(console, 2)
    ticks = 2 * 417_083.33 * overclock * 441 / 460
    assert console.machine.cpu.r[0] * 11 == pytest.approx(ticks, abs=44)


@pytest.mark.parametrize(
    "wrong",
    [{"overclock": 0}, {"overclock": float("nan")}, {"bios": b""}, {"kanji_rom": bytes(2**21)}],
)
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(TerzettoError):
        ConsoleSettings(**wrong)


def test_a_reset_starts_afresh():
    console = Console(DEMO_DISC)
    first = play(console, 10, Button.UP)
    console.reset()
    assert play(console, 10, Button.UP) == first


@pytest.mark.parametrize("given", [None, bytes(32768)])
def test_blank_nvram_is_formatted(given):
    nvram = Console(DEMO_DISC, nvram=given).nvram
    assert nvram == blank_nvram()
    assert nvram[0x48:0x68].hex(" ", 4) == (
        "ffffffff 00000001 00008000 fffffffe 00000000 00000001 00000000 00000084"
    )
    assert nvram[0x98:0xAC].hex(" ", 4) == "7aa565bd 00000084 00000084 00007f68 00000014"


def test_the_watchdog_reboots_and_keeps_nvram(tmp_path):
    reboot = "ldr r0, =0x03400084; mov r1, #0x88; str r1, [r0]; b ."
    console = console_running(tmp_path, COUNTS_BOOTS + reboot)
    play(console, 3)
    assert (console.nvram[1000], console.nvram_writes) == (3, 3)


def test_a_swap_boots_the_new_disc_and_keeps_nvram(tmp_path):
    console = console_running(tmp_path, COUNTS_BOOTS + SOFT_RESET_ON_NEW_MEDIA)
    console.change_disc(program_disc(tmp_path / "2.iso", COUNTS_BOOTS + prints("second") + "b ."))
    play(console, 185)
    assert console.debug_log.endswith("second")
    assert console.nvram[1000] == 2


def test_a_swap_to_a_data_disc_lets_the_program_go_on(tmp_path):
    console = console_running(tmp_path, COUNTS_BOOTS + SOFT_RESET_ON_NEW_MEDIA)
    console.change_disc(program_disc(tmp_path / "2.iso", "b .", label_flags=1))
    play(console, 185)
    assert (console.nvram[1000], console.machine.cpu.r[5]) == (1, 2)


@pytest.mark.parametrize("region", Region)
def test_a_rom_can_start_the_machine_in_place_of_the_plan(tmp_path, region):
    with open_disc(DEMO_DISC) as demo:
        rom = build_rom(plan_boot(demo, region))
    console = Console(
        program_disc(tmp_path / "a.iso", "b ."), region, None, ConsoleSettings(bios=rom)
    )
    play(console, 20)
    assert locate_ship(palette_pass(console.run_field().picture))


@pytest.mark.parametrize(
    ("program", "fields", "said"),
    [
        (
            prints("Sherry\\nIllegal Instruction task=0\\n") + "b .",
            1,
            "'Illegal Instruction task=0'",
        ),
        (".word 0xE7910012", 1, "undefined instruction at 0x10100"),
        ("1: nop; b 1b", 1799, "no picture or sound"),
        (prints("Idle Task missing\\n") + "b .", 1, "'Idle Task missing'"),
        (LIGHTS_THE_SCREEN + WAITS_A_SECOND + "b .", 89, "stopped at address 0x101"),
    ],
    ids=["crash", "halt", "stall", "no idle task", "late halt"],
)
def test_trouble_is_reported_until_a_reset(tmp_path, program, fields, said):
    console = console_running(tmp_path, program)
    for _ in range(fields):
        assert console.trouble is None
        console.run_field()
    assert said in console.trouble
    assert console.debug_log.startswith(
        "[starting kernel 24.225 at 0x10000; loaded 0x800, 0x10000]"
    )
    console.reset()
    assert console.trouble is None


@pytest.mark.parametrize(
    "ending",
    ["msr cpsr_fc, #0x13; b .", "ldr r0, =0x03400084; mov r1, #0x88; str r1, [r0]; b ."],
    ids=["waits for interrupts", "reboots"],
)
def test_a_loop_that_something_will_end_is_no_halt(tmp_path, ending):
    console = console_running(tmp_path, LIGHTS_THE_SCREEN + ending)
    play(console, 100)
    assert console.trouble is None


def test_a_disc_that_starts_very_late_is_no_longer_in_trouble(tmp_path):
    console = console_running(tmp_path, WAITS_A_SECOND * 31 + LIGHTS_THE_SCREEN + "1: nop; b 1b")
    play(console, 1810)
    assert (bool(console.trouble), console.has_started) == (True, False)
    play(console, 60)
    assert (console.trouble, console.has_started) == (None, True)


def test_closing_closes_only_a_disc_that_the_console_opened(tmp_path):
    def open_discs():
        return {Path(file.path).name for file in psutil.Process().open_files()} & {"1", "2", "3"}

    one, two, three = (program_disc(tmp_path / name, "b .") for name in "123")
    console = Console(one)
    console.change_disc(two)
    assert open_discs() == {"2"}
    console.close()
    assert open_discs() == set()
    with open_disc(three) as disc:
        Console(disc).close()
        assert open_discs() == {"3"}


def test_a_healthy_disc_reports_no_trouble():
    console = Console(DEMO_DISC)
    play(console, 65)
    assert console.trouble is None


def test_a_flood_of_debug_text_is_bounded(tmp_path):
    flood = "ldr r0, =0x03300000; mov r1, #'x'; 1: str r1, [r0]; b 1b"
    console = console_running(tmp_path, flood)
    play(console, 10)
    assert console.debug_log == "x" * 65536


def test_the_first_stray_accesses_are_logged(tmp_path):
    console = console_running(tmp_path, "mov r0, #0x05000000; 1: ldr r1, [r0]; b 1b")
    play(console, 20)
    assert console.debug_log.count("[nothing answers at 0x5000000]") == 8


def test_going_back_to_a_state_forgets_the_log_and_the_crash_that_came_after(tmp_path):
    delay = "mov r5, #0x10000; 9: subs r5, r5, #1; bne 9b\n"
    program = prints("Sherry\\n") + delay + prints("Panic\\n") + "b ."
    console = console_running(tmp_path, program)
    console.run_field()
    state, log = console.save_state(), console.debug_log
    for _ in range(2):
        console.run_field()
        assert console.debug_log == log + "Panic\n" + console.crash.report
        assert console.trouble
        console.load_state(state)
        assert (console.debug_log, console.trouble) == (log, None)

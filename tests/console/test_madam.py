import pytest

from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.ports import chain_report, report
from terzetto.core import Button, FlightStick, LightGun, Mouse
from tests.support.machine import MADAM

ONE = 0x1_0000
IDENTITY = [(ONE, 0, 0), (0, ONE, 0), (0, 0, ONE)]
LARGE = (0xFEDF88BF, 0x00DCCB6C, 0x0055347E)
OVERFLOWING = [
    (0x80010000, 0xFFFF0000, 0xFFFF0000),
    (0xFFFFFFFF, 0x80010000, 0xFFFF0000),
    (0x7FFFFFFF, 0xFFFF0000, 0x80010000),
]
COUNTING = [[(4 * row + column) * ONE for column in range(4)] for row in range(4)]


@pytest.mark.parametrize(
    ("command", "matrix", "vector", "numerator", "output"),
    [
        (3, IDENTITY, (3 * ONE, 5 * ONE, 2 * ONE), 256 * ONE, (384 * ONE, 640 * ONE, 2 * ONE)),
        (3, IDENTITY, LARGE, 0xFF000000, (0x0362B34C, 0xFD689E70, 0x0055347E)),
        (3, IDENTITY, LARGE, 0x7FFF0000, (0x4EA9BAF4, 0x4BAE3138, 0x0055347E)),
        (3, IDENTITY, (0x0004F7AA, 0xFFFBEA9A, 0), 0x01000000, (0xFFFFFFFB, 4, 0)),
        (
            2,
            OVERFLOWING,
            (0xFFFF0000, 0x80010000, 1 << 31),
            0,
            (0x7FFE0000, 0x80010001, 0x7FFF0001),
        ),
        (1, COUNTING, (1, 1, 1, 2), 0, (9, 29, 49, 69)),
    ],
)
def test_the_matrix_engine_answers_one_command_late(
    bench, command, matrix, vector, numerator, output
):
    for row, values in [*enumerate(matrix), (4, vector)]:
        for column, value in enumerate(values):
            bench.write(MADAM + 0x600 + 16 * row + 4 * column, value)
    bench.write(MADAM + 0x680, numerator)
    bench.write(MADAM + 0x7FC, command)
    assert bench.read(MADAM + 0x660) == 0
    bench.write(MADAM + 0x7FC, 0)
    assert tuple(bench.read(MADAM + 0x660 + 4 * n) for n in range(len(output))) == output


@pytest.mark.parametrize(("value", "index"), [(0x84000000, 31), (1, 0), (0, 0xFFFFFFFF)])
def test_priority_decode(bench, value, index):
    bench.write(MADAM + 0x2C, value)
    assert bench.read(MADAM + 0x2C) == index


def test_the_debug_port_and_memory_size_ignore_writes(bench):
    bench.write(MADAM, ord("x"))
    bench.write(MADAM + 4, 0)
    assert (bench.read(MADAM), bench.read(MADAM + 4)) == (0x01020000, 0x29)


def test_nvram_has_a_byte_in_each_word_and_a_mirror(bench):
    bench.write(0x0314_0008, 0x1234)
    bench.write(0x0314_0008, 0x34)
    assert (bench.read(0x0316_0008), bench.m.nvram[2], bench.m.output.nvram_writes) == (
        0x34,
        0x34,
        1,
    )


@pytest.mark.parametrize(
    ("controller", "sent"),
    [
        (Button.NONE, "80 00"),
        (Button.P | Button.L, "80 24"),
        (FlightStick(fire=True), "01 7b 08 80 20 08 02 80 00"),
        (FlightStick(5000, -1, 0, buttons=Button.LEFT | Button.R), "01 7b 08 ff c0 00 02 01 10"),
        (Mouse(5, -3, left=True), "49 8f f4 05"),
        (Mouse(9000, -9000), "49 08 01 ff"),
        (LightGun((160, 120), trigger=True), "4d 80 50 f9 5f"),
        (LightGun((0, 1), trigger=True), "4d 80 06 e3 5f"),
        (LightGun(None, trigger=True), "4d 80 00 00 00"),
    ],
)
def test_wire_formats(controller, sent):
    assert report(controller, is_pal=False).hex(" ") == sent


@pytest.mark.parametrize(
    ("is_pal", "across", "line", "offset", "width", "height"),
    [(False, 1030, 12707, -12835, 320, 240), (True, 1051, 12796, -58995, 388, 288)],
)
def test_the_sdk_decodes_a_gun_to_the_pixel_aimed_at(is_pal, across, line, offset, width, height):
    for aim in [(x, y) for x in range(0, width, 11) for y in range(0, height, 7)]:
        count = int.from_bytes(report(LightGun(aim), is_pal)) >> 5 & 0xF_FFFF
        y, rest = divmod(10 * (count + offset), line)
        assert (rest * width // (10 * across), y) == aim


def test_the_player_bus_delivers_the_chain_and_then_ones(bench):
    raw_bytes(bench.m.player_bus)[:] = chain_report([Button.NONE, Button.B, Mouse()], False)
    for offset, value in ((0x570, 0x2000), (0x574, 12), (0x578, 0x3000), (0x08, 0x8000)):
        bench.write(MADAM + offset, value)
    delivered = [bench.peek(0x2000 + 4 * n) for n in range(5)]
    assert delivered == [0xFFFFFFFF, 0x80008080, 0x49000000, 0xFFFFFFFF, 0]
    after = [bench.read(MADAM + offset) for offset in (0x570, 0x574, 0x578, 0x08)]
    assert after == [0x2010, 0xFFFFFFFC, 0x3010, 0]


def test_a_ninth_controller_is_refused():
    with pytest.raises(ValueError, match="8"):
        chain_report([Button.NONE] * 9, False)

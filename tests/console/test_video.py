import numpy as np
import pytest

from terzetto.console.machine import DRIVE_EVENT
from terzetto.console.scheduler import run_machine
from terzetto.console.states import StateCodec
from terzetto.core import Region
from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    DEFAULT_CONTROL,
    LINE_BACKGROUND,
    LINE_CONTROL,
    LINE_FLAGS,
    OWN_PREVIOUS_ROW,
)
from tests.support.machine import MADAM, SPORT, Bench, console_running

LIST, BUFFER = 0x2F_0000, 0x20_0000
SHOW, LOAD_BOTH, PREVIOUS_STEPS, RELATIVE, DOUBLE = 1 << 21, 3 << 15, 1 << 17, 1 << 18, 1 << 19
PICTURE = SHOW | LOAD_BOTH


def entry(dma, *words, current=BUFFER, previous=BUFFER):
    return [dma | len(words) << 9, current, previous, 0, *words]


def show(bench, *entries, blank_lines=16, control=0x6000):
    address = LIST
    for words in (entry(blank_lines, DEFAULT_CONTROL), *entries, entry(0)):
        end = address + 4 * len(words)
        words[3] = end - address - 16 if words[0] & RELATIVE else end
        bench.poke(address, *words)
        address = end
    bench.write(MADAM + 0x580, LIST)
    bench.write(MADAM + 0x08, control)
    return bench.run_field().picture


def fill_buffer(bench, width, height):
    pixels = np.random.default_rng(1).integers(0, 1 << 16, (height, width), np.uint32)
    words = (pixels[::2] << 16 | pixels[1::2]).ravel()
    bench.ram[BUFFER // 4 :][: words.size] = words
    return pixels


@pytest.mark.parametrize(("mode", "stride"), [*enumerate([320, 384, 512, 640, 1024, 320])])
def test_the_stride_changes_but_not_the_width(bench, mode, stride):
    pixels = fill_buffer(bench, stride, 240)
    picture = show(bench, entry(PICTURE | mode << 23 | 240))
    assert np.array_equal(picture.pixels, pixels[:, :320])
    assert picture.previous is None


def test_any_halfword_can_start_the_picture(bench):
    pixels = fill_buffer(bench, 512, 242)
    picture = show(bench, entry(PICTURE | 2 << 23, current=BUFFER + 5 * 4 + 2))
    assert np.array_equal(picture.pixels, pixels[1:241, 5:325])


@pytest.mark.parametrize(("control", "mode", "width"), [(0x6000, 0, 320), (0x10_6000, 1, 384)])
def test_both_pal_modes(control, mode, width):
    bench = Bench(Region.PAL)
    pixels = fill_buffer(bench, width, 288)
    picture = show(bench, entry(PICTURE | mode << 23), blank_lines=17, control=control)
    assert np.array_equal(picture.pixels, pixels)


def test_colour_words_last_until_changed(bench):
    first = entry(PICTURE | RELATIVE | 10, 0x05112233, 0xE0102030, 0xE1000000, 0x80FFFFFF)
    lines = show(bench, first, entry(SHOW, 0x65AA0000, 0x250000CC, 0x46005500)).lines
    assert lines[9, [5, 6, LINE_BACKGROUND]].tolist() == [0x112233, 0, 0x102030]
    assert lines[10, [5, 6, LINE_BACKGROUND]].tolist() == [0xAA22CC, 0x005500, 0x102030]
    assert np.array_equal(lines[10], lines[239])


@pytest.mark.parametrize(
    ("words", "resolved"),
    [
        ([0xC000_0160, 0xC200_03B0], 0xC200_01A0),  # a code of 3 keeps what was there
        ([0xC009_0000, 0xC01F_8000], 0xC009_0000),
        ([0xD200_0000], DEFAULT_CONTROL),  # bit 28 voids the word
        ([0xC000_0022, 0xC200_0000], 0xC000_0022),  # colours only from here on
    ],
)
def test_control_words_are_handed_over_resolved(bench, words, resolved):
    assert show(bench, entry(PICTURE, *words)).lines[3, LINE_CONTROL] == resolved


def test_one_line_can_do_without_vertical_interpolation(bench):
    lines = show(bench, entry(PICTURE, DEFAULT_CONTROL | 1)).lines
    assert (lines[:2, LINE_CONTROL] & 8).tolist() == [0, 8]


def test_blank_lines_are_black_and_still_step_the_pointer(bench):
    pixels = fill_buffer(bench, 320, 240)
    picture = show(bench, entry(LOAD_BOTH | 7, 0xE0FFFFFF), entry(SHOW))
    assert not picture.pixels[:7].any()
    assert picture.lines[6:8, LINE_BACKGROUND].tolist() == [0, 0xFFFFFF]
    assert np.array_equal(picture.pixels[7:], pixels[7:])


@pytest.mark.parametrize("control", [0, 0x2000, 0x4000])
def test_nothing_shows_without_both_kinds_of_dma(bench, control):
    fill_buffer(bench, 320, 240)
    assert not show(bench, entry(PICTURE), control=control).pixels.any()


def test_480_lines_come_as_one_picture(bench):
    pixels = fill_buffer(bench, 320, 480)
    picture = show(bench, entry(PICTURE | DOUBLE, 0x01ABCDEF))
    assert np.array_equal(picture.pixels, pixels)
    assert picture.lines[:, 1].tolist() == [0xABCDEF] * 480


def test_a_24_bit_picture_blends_each_word_s_halves(bench):
    pixels = fill_buffer(bench, 320, 480)
    for v in (1, 0):  # the odd field, then the even
        dma = PICTURE | DOUBLE | PREVIOUS_STEPS
        picture = show(bench, entry(dma, 0xC000_0028 | v << 8, previous=BUFFER + 2))
        assert np.array_equal(picture.pixels, pixels[::2])
        assert np.array_equal(picture.previous, pixels[1::2])
        assert set(picture.lines[:, LINE_FLAGS]) == {OWN_PREVIOUS_ROW | BLEND_WITH_PREVIOUS}


def test_a_previous_row_from_elsewhere_is_handed_over(bench):
    pixels = fill_buffer(bench, 320, 480)
    picture = show(bench, entry(PICTURE | PREVIOUS_STEPS, previous=BUFFER + 320 * 480))
    assert np.array_equal(picture.previous, pixels[240:])
    assert set(picture.lines[:, LINE_FLAGS]) == {OWN_PREVIOUS_ROW}


@pytest.mark.parametrize(
    "changed",
    [
        entry(PICTURE, current=BUFFER + 4),
        entry(PICTURE, 0x1F00_0001),
        entry(PICTURE, 0xE000_0001),
        entry(PICTURE, DEFAULT_CONTROL ^ 4),
        entry(PICTURE | PREVIOUS_STEPS, previous=BUFFER + 320 * 480),
        entry(PICTURE | DOUBLE),
    ],
)
def test_a_picture_is_the_same_object_until_anything_in_it_changes(bench, changed):
    fill_buffer(bench, 320, 480)
    first = show(bench, entry(PICTURE))
    assert bench.run_field().picture is first
    assert show(bench, changed) is not first


@pytest.mark.parametrize("dma", [PICTURE, PICTURE | DOUBLE])
def test_one_bit_of_the_last_pixel_makes_a_new_picture(bench, dma):
    first = show(bench, entry(dma))
    bench.poke(BUFFER + first.pixels.nbytes - 4, 1)
    assert (first.pixels[-1, -1], bench.run_field().picture.pixels[-1, -1]) == (0, 1)


def test_black_pictures_of_another_size_are_new():
    bench = Bench(Region.PAL)
    assert show(bench, entry(PICTURE), blank_lines=17).pixels.shape == (288, 320)
    assert show(bench, entry(PICTURE), blank_lines=17, control=0x10_6000).pixels.shape == (288, 384)
    assert show(bench, entry(PICTURE | DOUBLE), blank_lines=17).pixels.shape == (576, 320)
    assert show(bench, entry(PICTURE), blank_lines=17).pixels.shape == (288, 320)


def test_a_state_from_the_middle_of_a_field_shows_its_own_kind_of_picture(bench):
    states = StateCodec(bench.m)
    show(bench, entry(PICTURE))
    bench.m.clock.deadlines[DRIVE_EVENT] = 0  # stops the next field as it starts
    run_machine(bench.m)
    state = states.save("")
    assert show(bench, entry(PICTURE | DOUBLE)).height == 480
    states.load(state, "")
    assert [bench.run_field().picture.height for _ in range(3)] == [240] * 3


def test_two_pictures_that_take_turns_are_interlaced_but_double_buffering_is_not(bench):
    def field(n):
        bench.poke(LIST + 24, BUFFER + n % 2 * 320 * 480)
        return bench.run_field()

    fill_buffer(bench, 320, 480)
    show(bench, entry(PICTURE))
    assert [field(n).interlaced for n in range(1, 5)] == [False, True, True, True]
    for n in range(5, 9):
        bench.poke(BUFFER + n % 2 * 320 * 480, n)
        assert not field(n).interlaced


def test_drawing_into_the_buffer_on_show_tears_at_the_beam(tmp_path):
    console = console_running(
        tmp_path,
        """
        ldr r0, =0x03400034
        1: ldr r1, [r0]
        cmp r1, #142
        bne 1b
        ldr r0, =0x03202000
        mvn r1, #0
        str r1, [r0]
        ldr r0, =0x03204000 + 4 * (0xC0000 / 2048)
        .rept 75
        str r1, [r0], #4
        .endr
        b .
        """,
    )
    column = console.run_field().picture.pixels[:, 0]
    assert not column[:104].any()
    assert column[121:].all()


def test_sport_copies_a_page_as_it_was_when_read_under_a_mask(bench):
    bench.poke(0x24_0000, *[0x1111_2222] * 512)
    bench.poke(0x24_0800, *[0x3333_4444] * 513)
    bench.read(SPORT + 0x200)
    bench.poke(0x24_0000, 0)
    bench.write(SPORT + 0x204, 0xFFFF_0000)
    assert bench.ram[0x24_0800 // 4 :][:513].tolist() == [0x1111_4444] * 512 + [0x3333_4444]


def test_sport_fills_a_page(bench):
    bench.write(SPORT + 0x2000, 0x7C00_7C00)
    bench.write(SPORT + 0x4004, 0xFFFF_0FFF)
    assert bench.ram[0x20_07FC // 4 :][:514].tolist() == [0, *[0x7C00_0C00] * 512, 0]

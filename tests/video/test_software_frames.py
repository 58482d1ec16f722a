import numpy as np
import pytest

from terzetto.video.geometry import Size
from terzetto.video.overlay import Panel
from terzetto.video.plan import plan_frame, plan_native
from terzetto.video.reference import palette_pass, unpack
from terzetto.video.settings import VideoSettings
from terzetto.video.software.frames import distinct_rows, draw_frame
from tests.support.pictures import noise

SIZE = Size(320, 240)


@pytest.mark.parametrize("size", [(1, 1), (0, 0), (37, 11), (300, 230), (400, 300)])
def test_a_panel_is_blended_exactly_and_cut_off_at_the_edges(size):
    random = np.random.default_rng(1)
    pixels = random.integers(0, 256, (*size[::-1], 4), np.uint8)
    np.minimum(pixels, pixels[..., 3:], out=pixels)  # premultiplied
    panel, picture = Panel(pixels, at_bottom=True, offset=(3, 5)), noise(*SIZE)
    frame = np.empty(SIZE[::-1], np.uint32)

    draw_frame(picture, plan_native(SIZE), (panel,), frame)

    wanted, (x, y, width, height) = palette_pass(picture), panel.place(SIZE)
    under, over = wanted[y : y + height, x : x + width], pixels[:height, :width]
    under[:] = np.rint(over[..., :3] + under * (1 - over[..., 3:] / 255))
    assert (unpack(frame) == wanted).all()
    assert (frame >> 24 == 255).all()


@pytest.mark.parametrize("name", ["nearest", "sharp-bilinear"])
@pytest.mark.parametrize(
    ("output", "count"),
    [
        ((960, 720), 241),
        ((1281, 720), 241),
        ((640, 601), 241),
        ((320, 240), 240),
        ((800, 600), 600),
    ],
)
def test_the_distinct_rows_make_up_the_whole_frame(name, output, count):
    picture, plan = noise(*SIZE), plan_frame(SIZE, Size(*output), VideoSettings(filter=name))
    shorter, rows = distinct_rows(plan)
    whole, distinct = np.zeros(output[::-1], np.uint32), np.zeros((count, output[0]), np.uint32)

    draw_frame(picture, plan, (), whole)
    draw_frame(picture, shorter, (), distinct)

    assert shorter.output == (output[0], count)
    assert (distinct[rows] == whole).all()

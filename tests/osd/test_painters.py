import numpy as np
import pytest

from terzetto.kiosk.text import render_text
from terzetto.osd.crosshair import paint_crosshair
from terzetto.osd.menu_painter import SELECTED, paint_menu
from terzetto.osd.pages import Item, Page, StatusContents, View
from terzetto.osd.status_painter import paint_status
from terzetto.video.geometry import Size

LONG = "A title that goes on and on " * 9


def page_of(count, columns):
    picture = np.zeros((120, 160, 3), np.uint8)
    return Page(
        LONG, tuple(Item(LONG, detail=LONG, picture=picture) for _ in range(count)), columns
    )


@pytest.mark.parametrize("output", [Size(320, 240), Size(1080, 1920), Size(3440, 1440)])
@pytest.mark.parametrize("page", [page_of(30, 1), page_of(11, 4)])
def test_the_menu_fits_any_window_and_shows_its_last_item(output, page):
    panel = paint_menu(View(page, len(page.items) - 1, LONG), output, render_text)
    assert panel.place(output).size == panel.size
    assert (panel.pixels == SELECTED).all(axis=2).any()


def test_nothing_is_painted_with_no_size_in_a_window_of_one_pixel():
    output = Size(1, 1)
    contents = StatusContents(LONG, "60.0 fps", (), "rates", width=1)
    menu = paint_menu(View(page_of(11, 4), 0, ""), output, render_text)
    for panel in (menu, paint_crosshair(1, (0, 0), output), *paint_status(contents, render_text)):
        assert panel.place(output) == (0, 0, 1, 1)


def test_a_long_message_wraps_within_the_window():
    (short,), (long,) = (
        paint_status(StatusContents(each, width=640), render_text) for each in ("Hi", LONG)
    )
    assert long.size.height > 2 * short.size.height
    assert long.offset[0] + long.size.width < 640


@pytest.mark.parametrize("point", [(0, 0), (400, 300), (959, 719), (3, 715)])
def test_a_crosshair_is_centred_on_its_point_even_at_the_edges(point):
    output = Size(960, 720)
    panel, whole = paint_crosshair(1, point, output), paint_crosshair(1, (480, 360), output).pixels
    x, y, *_ = panel.place(output)
    centre = len(whole) // 2
    assert (panel.pixels[point[1] - y, point[0] - x] == whole[centre, centre]).all()
    assert whole[centre, centre, 3] == 255

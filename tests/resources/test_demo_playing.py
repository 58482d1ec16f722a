from itertools import pairwise

import numpy as np
import pytest

from terzetto.console import Console
from terzetto.core import Button, Region
from terzetto.core.field import SAMPLE_RATE
from terzetto.video.reference import palette_pass
from tests.support.demo import DEMO_DISC, SHIP_COLOUR, locate_ship

STARTUP_FIELDS = 6
FIREWORKS = Button.A | Button.B | Button.C


def play(console, count, held=Button.NONE):
    return [console.run_field([held]) for _ in range(count)]


def started(region=Region.NTSC):
    console = Console(DEMO_DISC, region)
    play(console, STARTUP_FIELDS)
    return console


def colours(field):
    return palette_pass(field.picture)[..., :3]


def sound(fields):
    return np.concatenate([field.audio for field in fields]).astype(float)


@pytest.mark.parametrize("region", Region)
def test_the_picture_is_there_at_once_and_centred(region):
    rgb = colours(started(region).run_field([Button.NONE]))

    lit_rows = np.flatnonzero(rgb.any(axis=(1, 2)))
    border = (len(rgb) - 240) // 2
    assert lit_rows.tolist() == list(range(border, border + 240))
    assert locate_ship(rgb) == pytest.approx((81, border + 170), abs=1)


def test_the_sky_has_more_colours_than_one_table_holds():
    field = play(started(), 1)[0]
    plain = field.picture.pixels == np.bincount(field.picture.pixels.ravel()).argmax()

    assert len(np.unique(colours(field)[plain], axis=0)) > 200


@pytest.mark.parametrize("region", [Region.NTSC, Region.PAL])
def test_the_first_chord_is_in_tune_and_moderately_loud(region):
    opening = sound(play(Console(DEMO_DISC, region), 16)).mean(axis=1)[: SAMPLE_RATE // 4]

    by_hertz = np.abs(np.fft.rfft(opening, SAMPLE_RATE))
    for low, high, note in [(60, 120, 87), (120, 250, 175), (700, 1000, 880)]:
        assert low + by_hertz[low:high].argmax() == pytest.approx(note, abs=1)
    assert 2000 < opening.std() < 6000


@pytest.mark.parametrize(
    ("held", "step"),
    [(Button.LEFT, (-2, 0)), (Button.RIGHT, (2, 0)), (Button.UP, (0, -1)), (Button.DOWN, (0, 1))],
)
def test_the_ship_follows_the_pad_and_then_stays_still(held, step):
    console = started()

    moving = [locate_ship(colours(field)) for field in play(console, 12, held)[2:]]
    resting = {locate_ship(colours(field)) for field in play(console, 30)[2:]}

    assert np.allclose(np.diff(moving, axis=0), step)
    assert len(resting) == 1


@pytest.mark.parametrize("button", [Button.A, Button.B, Button.C])
def test_each_firework_is_seen_and_heard(button):
    quiet, festive = play(started(), 40), play(started(), 40, button)

    assert (colours(quiet[-1]) != colours(festive[-1])).any(axis=-1).sum() > 200
    assert (sound(quiet) - sound(festive)).std() > 500


def test_p_goes_round_the_three_skies():
    console = started()
    tables = []
    for _ in range(4):
        tables.append(play(console, 45)[-1].picture.lines.tobytes())
        play(console, 1, Button.P)

    assert len(set(tables)) == 3
    assert tables[3] == tables[0]


def test_no_field_is_dropped_and_no_sail_colour_strays_in_the_busiest_scenes():
    console = started()
    fields = []
    for _ in range(15):  # more than a whole orbit of the cubes
        fields += play(console, 17, FIREWORKS) + play(console, 55, Button.P)

    assert all((a.picture.pixels != b.picture.pixels).any() for a, b in pairwise(fields))
    assert (
        len({(colours(field) == SHIP_COLOUR).all(axis=-1).tobytes() for field in fields[::9]}) == 1
    )

import pytest

from terzetto.video.deinterlace import deinterlace
from terzetto.video.reference import palette_pass
from terzetto.video.settings import Deinterlace
from tests.support.pictures import assert_alike, every_rule, field_of, noise

EVEN = field_of(every_rule(seed=1), interlaced=True)
ODD = field_of(noise(seed=2), interlaced=True, odd=True)


def shown(field, before, method):
    return palette_pass(deinterlace(field, before, method))


@pytest.mark.parametrize("method", Deinterlace)
def test_other_pictures_are_left_alone(method):
    progressive, tall = field_of(noise()), field_of(noise(320, 480), interlaced=True)

    assert deinterlace(progressive, ODD, method) is progressive.picture
    assert deinterlace(tall, ODD, method) is tall.picture


@pytest.mark.parametrize(("field", "before"), [(EVEN, ODD), (ODD, EVEN)])
def test_weaving_keeps_each_field_on_its_own_rows_with_its_own_colours(field, before):
    woven = shown(field, before, Deinterlace.WEAVE)

    assert_alike(woven[0::2], palette_pass(EVEN.picture))
    assert_alike(woven[1::2], palette_pass(ODD.picture))


@pytest.mark.parametrize("before", [None, EVEN, field_of(noise(384, 288), odd=True)])
def test_a_field_with_no_partner_is_doubled(before):
    assert_alike(
        shown(EVEN, before, Deinterlace.WEAVE), palette_pass(EVEN.picture).repeat(2, axis=0)
    )


def test_bobbing_lowers_the_odd_field_by_one_row():
    assert_alike(shown(EVEN, ODD, Deinterlace.BOB), palette_pass(EVEN.picture).repeat(2, axis=0))
    assert_alike(
        shown(ODD, EVEN, Deinterlace.BOB)[1:], palette_pass(ODD.picture).repeat(2, axis=0)[:-1]
    )


def test_blending_takes_the_mean():
    even = field_of(noise(seed=1), interlaced=True)
    total = palette_pass(even.picture).astype(int) + palette_pass(ODD.picture)

    assert_alike(shown(ODD, even, Deinterlace.BLEND), total // 2)

import pytest

from tests.soak.script import MOVES
from tests.soak.soak import DISPLAYS, gather_discs, soak

SEED = 1


@pytest.mark.timeout(900)  # the console may have to be compiled first
@pytest.mark.parametrize("display", DISPLAYS)
def test_the_shortest_soak(display, tmp_path):
    report = soak(display, tmp_path, gather_discs(tmp_path), SEED, seconds=0)

    assert not report.failures, f"{report}\nThe logs are in {tmp_path}."
    assert report.moves.keys() >= {*MOVES, "change_backend"}
    assert report.opened.keys() == {"screenshot", "recording", "state"}

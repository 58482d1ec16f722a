import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto.disc import open_disc
from terzetto.disc.banner import read_banner
from tests.support.library import banner, write_game

BLACK, WHITE = [0, 0, 0], [255, 255, 255]


def shown(folder, stored):
    with open_disc(write_game(folder / "game.iso", stored_banner=stored)) as disc:
        return read_banner(disc)


def test_pairs_of_lines_are_interleaved(tmp_path):
    picture = shown(tmp_path, banner(2, 2, 16, bytes.fromhex("7c00 03e0 001f ffff")))
    assert picture.tolist() == [[[255, 0, 0], [0, 0, 255]], [[0, 255, 0], WHITE]]


@pytest.mark.parametrize(
    ("depth", "pixels", "value_one"),
    [
        (1, "50", WHITE),
        (2, "31", [173, 82, 173]),  # 0x5555
        (4, "0f01", [33, 66, 140]),  # 0x1111
        (8, "00ff0001", [0, 66, 8]),  # 0x0101
    ],
)
def test_shallow_values_are_stretched_to_16_bits(tmp_path, depth, pixels, value_one):
    picture = shown(tmp_path, banner(2, 2, depth, bytes.fromhex(pixels)))
    assert picture.tolist() == [[BLACK, BLACK], [WHITE, value_one]]


def test_an_odd_last_line_is_dropped(tmp_path):
    assert shown(tmp_path, banner(320, 241, 16, b"")).shape == (240, 320, 3)


@pytest.mark.parametrize(
    "stored",
    [b"", b"no banner", banner(0, 2, 16, b""), banner(2, 2, 3, b""), banner(9999, 2, 1, b"")],
)
def test_what_is_no_banner_gives_none(tmp_path, stored):
    assert shown(tmp_path, stored) is None


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 40), st.integers(0, 40), st.integers(0, 17), st.binary(max_size=50))
def test_any_header_gives_its_size_or_nothing(tmp_path_factory, width, height, depth, pixels):
    picture = shown(tmp_path_factory.mktemp("banner"), banner(width, height, depth, pixels))
    assert picture is None or picture.shape == (height // 2 * 2, width, 3)

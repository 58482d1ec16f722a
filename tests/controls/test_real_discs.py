"""The SDK's examples, from the folder that TERZETTO_TEST_DISCS names, say what they are given."""

import os
from pathlib import Path

import pytest

from terzetto import Console
from terzetto.controls.pointer import Click

BOOT_FIELDS = 500


def booted(name, board):
    path = Path(os.environ.get("TERZETTO_TEST_DISCS", os.devnull), name)
    if not path.is_file():
        pytest.skip(f"TERZETTO_TEST_DISCS has no {name}")
    console = Console(path)
    play(console, board, BOOT_FIELDS)
    return console


def play(console, board, fields):
    for _ in range(fields):
        console.run_field(board.read())


def test_the_os_finds_the_pixel_that_was_clicked(board):
    board.choose("light-gun")
    console = booted("sdk_lightgun.iso", board)
    board.pointer.point_at((160 + 3 * 250 + 1, 3 * 200 + 1))
    board.pointer.click(Click.LEFT, True)
    play(console, board, 30)
    assert "Gun:  (250, 200)" in console.debug_log


def test_the_os_sees_a_second_pad_arrive(board):
    board.choose("pad", "pad", "mouse")
    console = booted("sdk_joystick.iso", board)

    def census():
        return " ".join(console.debug_log.rpartition("there are now:")[2].split())

    assert census().startswith("1 control pad(s) 0 joy stick(s) 1 mouse/mice")
    board.connect_pad(1, "Second")
    play(console, board, 60)
    assert census().startswith("2 control pad(s) 0 joy stick(s) 1 mouse/mice")

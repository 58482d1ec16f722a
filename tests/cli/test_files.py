import json

import pytest

from terzetto.cli.main import main
from tests.support.discs import make_volume, write

FILES = {"LaunchMe": b"program", "Art": {"sky.cel": b"blue", "bell\a": b""}}


@pytest.fixture
def files(tmp_path):
    disc = write(tmp_path / "game.iso", make_volume(FILES))
    return lambda *arguments: main(["files", str(disc), *map(str, arguments)])


def test_the_listing_shows_every_entry(files, capsys):
    assert files() == 0
    assert [line.split() for line in capsys.readouterr().out.splitlines()] == [
        ["7", "LaunchMe"],
        ["*dir", "Art/"],
        ["4", "Art/sky.cel"],
        ["0", "Art/bell?"],
    ]


def test_a_path_is_matched_in_any_case(files, capsys):
    assert files("/art\\SKY.cel", "--json") == 0
    assert json.loads(capsys.readouterr().out) == [
        {"path": "Art/sky.cel", "is_directory": False, "type": "    ", "size": 4, "sectors": [5]}
    ]


@pytest.mark.parametrize(
    ("path", "written"), [("", "Art/sky.cel"), ("art/", "Art/sky.cel"), ("art/sky.cel", "sky.cel")]
)
def test_what_is_asked_for_lands_in_the_folder(files, tmp_path, path, written):
    assert files(path, "--extract", tmp_path / "out") == 0
    assert (tmp_path / "out" / written).read_bytes() == b"blue"


def test_an_existing_file_is_kept(files, tmp_path, capsys):
    mine = write(tmp_path / "out" / "LaunchMe", "mine")

    assert files("--extract", mine.parent) == 1
    assert "already there" in capsys.readouterr().err
    assert mine.read_text() == "mine"


def test_an_unknown_path_is_named(files, capsys):
    assert files("Music") == 1
    assert "no file or directory named Music" in capsys.readouterr().err

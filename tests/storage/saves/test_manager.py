import errno
import shutil
from pathlib import Path

import pytest

from terzetto.core.nvram import SaveFile, blank_nvram, read_volume, write_volume
from terzetto.errors import TerzettoError
from terzetto.storage import files
from terzetto.storage.saves.folder import VERSIONS_KEPT, SaveError, SaveFolder
from terzetto.storage.saves.manager import (
    ImageFile,
    add_saves,
    delete_saves,
    extract_saves,
    replace_memory,
)

SAMPLE = Path(__file__).with_name("saves-1")
QUEST, SCORES = SaveFile("Quest", b"level 9", b"game", 3, b"spare"), SaveFile("Scores", b"100")
IMAGE = write_volume([QUEST, SCORES])


@pytest.fixture
def open_folder(tmp_path):
    return lambda name="game": SaveFolder(tmp_path / name, tmp_path / "fallback", pytest.fail)


@pytest.fixture(params=["folder", "image file"])
def memory(request, open_folder, tmp_path):
    if request.param == "image file":
        return ImageFile(written(tmp_path / "Game [1].0.srm", IMAGE))
    folder = open_folder()
    folder.store(IMAGE)
    folder.close()
    return folder


def written(path, contents):
    path.write_bytes(contents)
    return path


def files_in(memory):
    return read_volume(memory.peek()).files


def kept_images(memory):
    return [kept.path.read_bytes() for kept in memory.kept()]


def test_a_version_1_folder_is_read(open_folder, tmp_path):
    """Its current image is as the console's OS left it, after deleting the first file."""
    shutil.copytree(SAMPLE, tmp_path / "saves")
    first = (tmp_path / "saves/later-discs/fedcba9876543210fedcba9876543210").read_text()
    folder = open_folder(f"saves/{first}")
    assert [(file.name, len(file.data)) for file in files_in(folder)] == [
        ("Scores", 0),
        ("x" * 31, 5000),
    ]
    assert sorted(len(read_volume(image).files) for image in kept_images(folder)) == [0, 2, 3]
    assert folder.load() == folder.peek()
    folder.close()


def test_deleting_leaves_the_other_files_as_they_were(memory):
    delete_saves(memory, ["SCORES"])
    assert files_in(memory) == (QUEST,)
    assert IMAGE in kept_images(memory)


def test_an_added_file_replaces_its_namesake_in_any_case(memory, tmp_path):
    other = written(tmp_path / "other.ram", write_volume([SaveFile("Race", b"1", b"abcd")]))
    add_saves(memory, [written(tmp_path / "scores", b"200"), other])
    assert files_in(memory) == (QUEST, SaveFile("scores", b"200"), SaveFile("Race", b"1", b"abcd"))


def test_what_was_replaced_outlasts_any_number_of_later_saves(open_folder, tmp_path):
    folder = open_folder()
    replace_memory(folder, written(tmp_path / "NVRAM_SaveData.ram", IMAGE))
    delete_saves(folder, ["Quest"])
    for number in range(VERSIONS_KEPT + 1):
        folder.store(write_volume([SaveFile("Scores", bytes([number]))]))
    folder.close()
    (kept,) = [kept for kept in folder.kept() if kept.path.read_bytes() == IMAGE]
    replace_memory(folder, kept.path)
    assert folder.peek() == IMAGE


@pytest.mark.parametrize(
    ("change", "name", "contents", "complaint"),
    [
        (add_saves, "Big", b"x" * 32_600, "bytes more than there is room for"),
        (add_saves, "n" * 32, b"", "up to 31 ASCII"),
        (add_saves, "a%2Fb", b"", "up to 31 ASCII"),
        (add_saves, "セーブ", b"", "up to 31 ASCII"),
        (add_saves, "cut.srm", IMAGE[:999], "has 999 bytes"),
        (add_saves, "bad.srm", IMAGE[:152].ljust(32_768, b"\0"), "damaged"),
        (replace_memory, "long.ram", IMAGE + b"!", "too large"),
        (replace_memory, "noise.ram", b"x" * 32_768, "no volume label"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_change_changes_nothing(memory, tmp_path, change, name, contents, complaint):
    source = written(tmp_path / name, contents)
    before = memory.kept()
    with pytest.raises(TerzettoError, match=complaint):
        change(memory, [source] if change is add_saves else source)
    assert (memory.peek(), memory.kept()) == (IMAGE, before)


def test_a_damaged_memory_is_not_rewritten_but_can_be_replaced(memory, tmp_path):
    damaged = IMAGE[:228].ljust(32_768, b"\0")
    replace_memory(memory, written(tmp_path / "damaged.ram", damaged))
    with pytest.raises(SaveError, match="is damaged"):
        delete_saves(memory, ["Quest"])
    replace_memory(memory, written(tmp_path / "zeros.ram", bytes(32_768)))
    assert memory.peek() == blank_nvram()
    assert damaged in kept_images(memory)


def test_a_running_games_saves_can_be_read_but_not_changed(open_folder):
    game = open_folder()
    game.store(IMAGE)
    assert open_folder().peek() == IMAGE
    with pytest.raises(SaveError, match="close it first"):
        delete_saves(open_folder(), ["Quest"])
    game.close()
    delete_saves(open_folder(), ["Quest"])
    assert files_in(game) == (SCORES,)


def test_with_no_room_to_keep_the_old_image_nothing_changes(memory, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = memory.kept()
    monkeypatch.setattr(files.os, "fsync", refuse)
    with pytest.raises(SaveError, match="not changed: no space left"):
        delete_saves(memory, ["Quest"])
    assert (memory.peek(), memory.kept()) == (IMAGE, before)


def test_extracted_names_stay_in_their_folder_and_import_as_they_were(open_folder, tmp_path):
    saves = [SaveFile(name, name.encode()) for name in ("..", "a\\b:c", "100%", "café", "\x1b")]
    paths = extract_saves(write_volume([*saves, SaveFile("/../up", b"")]), [], tmp_path / "out")
    assert sorted(paths) == sorted((tmp_path / "out").iterdir())
    add_saves(open_folder(), paths[:-1])
    assert list(files_in(open_folder())) == saves


def test_extracting_overwrites_nothing(tmp_path):
    written(tmp_path / "Scores", b"mine")
    with pytest.raises(SaveError, match="already there"):
        extract_saves(IMAGE, [], tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]

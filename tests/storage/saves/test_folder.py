import errno
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from terzetto.storage import files
from terzetto.storage.saves.folder import VERSIONS_KEPT, SaveError, SaveFolder
from tests.support.fakes import nvram_image


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def game(tmp_path):
    return tmp_path / "saves" / "game"


@pytest.fixture
def open_folder(tmp_path, game, warnings):
    return lambda: SaveFolder(game, tmp_path / "refuge", warnings.append)


def session(open_folder, *images):
    """What a start of the game finds; it then saves these images."""
    folder = open_folder()
    try:
        found = folder.load()
        for image in images:
            folder.store(image)
    finally:
        folder.close()
    return found


def images_in(folder, pattern="*.nvram"):
    return [path.read_bytes() for path in sorted(folder.glob(pattern))]


def test_a_save_is_there_at_the_next_start(open_folder, game, warnings):
    assert session(open_folder, nvram_image(1)) is None
    assert session(open_folder) == nvram_image(1)
    assert (game / "current.nvram").read_bytes() == nvram_image(1)
    assert warnings == []


def test_the_last_few_different_versions_are_kept(open_folder, game):
    session(open_folder, *[nvram_image(number // 2) for number in range(40)])
    assert images_in(game, "version-*") == [nvram_image(n) for n in range(20 - VERSIONS_KEPT, 20)]


def test_an_image_copied_in_by_hand_is_used_and_kept(open_folder, game):
    session(open_folder, nvram_image(1))
    (game / "current.nvram").write_bytes(nvram_image(7))
    assert session(open_folder, nvram_image(8)) == nvram_image(7)
    assert nvram_image(7) in images_in(game)


def test_memory_used_without_a_file_system_is_not_taken_for_damage(open_folder, warnings):
    raw = bytes(range(256)) * 128
    session(open_folder, raw)
    assert session(open_folder) == raw
    assert warnings == []


@pytest.mark.parametrize("damage", [b"", nvram_image(2)[:999], nvram_image(2) * 2, bytes(32768)])
@pytest.mark.parametrize("earlier", [[], [nvram_image(1), nvram_image(2)]], ids=["alone", "kept"])
def test_a_damaged_file_is_set_aside(open_folder, game, warnings, damage, earlier):
    session(open_folder, *earlier)
    (game / "current.nvram").write_bytes(damage)

    for _ in range(2):
        assert session(open_folder) == (earlier[-1] if earlier else None)

    assert images_in(game, "damaged *") == [damage]
    assert len(warnings) == 1
    assert "damaged" in warnings[0]


def test_a_save_that_cannot_be_read_is_not_replaced_by_an_empty_one(open_folder, game):
    (game / "current.nvram").mkdir(parents=True)
    with pytest.raises(SaveError, match="cannot be read"):
        session(open_folder)


def test_a_second_copy_of_the_app_loses_neither_save(open_folder, game, warnings):
    session(open_folder, nvram_image(1))
    first = open_folder()
    first.load()

    first.store(nvram_image(2))
    assert session(open_folder, nvram_image(3), nvram_image(4)) == nvram_image(2)
    first.close()

    assert session(open_folder) == nvram_image(2)
    assert images_in(game, "second copy *") == [nvram_image(4)]
    assert "Another Terzetto window" in warnings[0]


def fail_writes_under(monkeypatch, folder, code):
    """Permissions do not bind root, so the fault is put in just before a file is complete."""
    real_fsync = os.fsync

    def fsync(descriptor):
        if Path(f"/proc/self/fd/{descriptor}").resolve().is_relative_to(folder):
            raise OSError(code, os.strerror(code))
        real_fsync(descriptor)

    monkeypatch.setattr(files.os, "fsync", fsync)


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "no space left"), (errno.EROFS, "read-only")]
)
def test_a_save_that_its_folder_refuses_comes_home_later(
    open_folder, game, tmp_path, monkeypatch, code, cause
):
    session(open_folder, nvram_image(1))
    with monkeypatch.context() as patch:
        fail_writes_under(patch, game, code)
        with pytest.raises(SaveError, match=f"{cause}.*kept in"):
            session(open_folder, nvram_image(2))
        assert (game / "current.nvram").read_bytes() == nvram_image(1)
        assert session(open_folder) == nvram_image(2)

    assert session(open_folder) == nvram_image(2)
    assert (game / "current.nvram").read_bytes() == nvram_image(2)
    assert images_in(tmp_path / "refuge") == []


def test_with_no_room_anywhere_the_old_save_stands(open_folder, tmp_path, monkeypatch):
    session(open_folder, nvram_image(1))
    fail_writes_under(monkeypatch, tmp_path, errno.ENOSPC)
    with pytest.raises(SaveError, match="lost if you quit"):
        session(open_folder, nvram_image(2))
    assert session(open_folder) == nvram_image(1)


# For each delay it reads, this forks a writer that saves without rest, kills it that long after its
# first save, and prints the last number that the writer had been told was safe.
KILLER = """
import itertools, os, signal, sys, time
from pathlib import Path
from terzetto.storage.saves.folder import SaveFolder
from tests.support.fakes import nvram_image

for line in sys.stdin:
    reading, writing = os.pipe()
    if not (writer := os.fork()):
        folder = SaveFolder(Path(sys.argv[1]), Path(sys.argv[2]), sys.exit)
        for number in itertools.count(int.from_bytes((folder.load() or b"")[-4:]) + 1):
            folder.store(nvram_image(number))
            os.write(writing, b"%d\\n" % number)
    os.close(writing)
    with open(reading) as safe:
        first = safe.readline()
        time.sleep(float(line))
        os.kill(writer, signal.SIGKILL)
        os.waitpid(writer, 0)
        print((first + safe.read()).split()[-1], flush=True)
"""


def test_two_hundred_kills_at_random_moments_lose_nothing(
    open_folder, game, tmp_path, warnings, pytestconfig
):
    moments = random.Random(1)
    command = [sys.executable, "-c", KILLER, game, tmp_path / "refuge"]
    with subprocess.Popen(
        command, cwd=pytestconfig.rootpath, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as killer:
        for _ in range(200):
            print(moments.uniform(0, 0.005), file=killer.stdin, flush=True)
            safe = int(killer.stdout.readline())
            assert session(open_folder) in (nvram_image(safe), nvram_image(safe + 1))

    assert warnings == []
    assert all(image == nvram_image(int.from_bytes(image[-4:])) for image in images_in(game))
    assert list(game.glob(".*")) == []

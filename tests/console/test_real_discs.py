"""Every disc in the folder that TERZETTO_TEST_DISCS names. They carry 3DO's OS, so none is here."""

import os
from pathlib import Path

import pytest

from terzetto import Console, ConsoleSettings
from terzetto.bench import hashes
from terzetto.bench.scenes import REAL_SCENES, read_table, scenes_in
from terzetto.disc import DISC_SUFFIXES
from terzetto.names import folded
from tests.support.machine import play

FOLDER = os.environ.get("TERZETTO_TEST_DISCS")
DISCS = sorted(p for p in Path(FOLDER).iterdir() if p.suffix in DISC_SUFFIXES) if FOLDER else []
TABLE = Path(os.environ.get("TERZETTO_TEST_SCENES", REAL_SCENES))


@pytest.mark.skipif(not FOLDER, reason="TERZETTO_TEST_DISCS is not set")
@pytest.mark.parametrize("disc", DISCS, ids=lambda path: path.name)
def test_it_starts_and_runs_the_same_without_shortcuts_and_through_states(disc):
    quick = Console(disc)
    plain = Console(disc, settings=ConsoleSettings(skip_idle_loops=False, fast_paths=False))
    for _ in range(10):
        state = quick.save_state()
        quick = Console(disc)
        quick.load_state(state)
        quick.keep_draw_log()
        assert play(quick, 47) == play(plain, 47)
    assert quick.save_state() == plain.save_state()
    assert "eventbroker" in plain.debug_log
    assert plain.trouble is None


@pytest.mark.skipif(not FOLDER, reason="TERZETTO_TEST_DISCS is not set")
@pytest.mark.parametrize("name", [row["name"] for row in read_table(TABLE)])
def test_a_scene_gives_its_expected_picture_and_sound(name):
    if folded(name) not in {folded(disc.stem) for disc in DISCS}:
        pytest.skip(f"TERZETTO_TEST_DISCS has no {name}")
    (scene,) = (scene for scene in scenes_in(Path(FOLDER), 1, TABLE) if scene.name == name)
    verdicts = hashes.check(scene.row, hashes.play(scene))

    assert hashes.DIFFERS not in verdicts.values()
    if hashes.UNCHECKED in verdicts.values():
        pytest.skip(
            f"{name}: {verdicts}. `terzetto bench hashes --retake` takes this build's hashes"
        )

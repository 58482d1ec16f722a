"""Every disc in the folder that TERZETTO_TEST_DISCS names. They carry 3DO's OS, so none is here."""

import os
from pathlib import Path

import pytest

from terzetto import Console, ConsoleSettings
from terzetto.disc import DISC_SUFFIXES
from tests.support.machine import play

FOLDER = os.environ.get("TERZETTO_TEST_DISCS")
DISCS = sorted(p for p in Path(FOLDER).iterdir() if p.suffix in DISC_SUFFIXES) if FOLDER else []


@pytest.mark.skipif(not FOLDER, reason="TERZETTO_TEST_DISCS is not set")
@pytest.mark.parametrize("disc", DISCS, ids=lambda path: path.name)
def test_it_starts_and_runs_the_same_without_shortcuts_and_through_states(disc):
    quick = Console(disc)
    plain = Console(disc, settings=ConsoleSettings(skip_idle_loops=False, fast_paths=False))
    for _ in range(10):
        state = quick.save_state()
        quick = Console(disc)
        quick.load_state(state)
        assert play(quick, 47) == play(plain, 47)
    assert quick.save_state() == plain.save_state()
    assert "eventbroker" in plain.debug_log
    assert plain.trouble is None

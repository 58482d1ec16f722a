import os
from pathlib import Path

import pytest

from terzetto.disc import open_disc
from terzetto.disc.filesystem import read_file, walk

FOLDER = os.environ.get("TERZETTO_TEST_DISCS")
DISCS = sorted(Path(FOLDER).rglob("*.iso")) if FOLDER else []


@pytest.mark.skipif(not FOLDER, reason="TERZETTO_TEST_DISCS names no folder of real discs")
@pytest.mark.parametrize("path", DISCS, ids=lambda path: path.stem)
def test_the_launch_program_is_found_and_is_an_arm_executable(path):
    with open_disc(path) as disc:
        (program,) = (entry for entry in walk(disc) if "/".join(entry.path).lower() == "launchme")
        assert next(read_file(disc, program))[16:20] == bytes.fromhex("EF000011")

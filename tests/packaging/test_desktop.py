"""What the bundle tells a Linux desktop."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.demo import DEMO_DISC

SHARE = Path(__file__).parents[2] / "packaging/share"
DEMO = DEMO_DISC.read_bytes()
RAW_HEADER = b"\0" + b"\xff" * 10 + b"\0\0\2\0\1"
ISO_9660 = bytes(0x8000) + b"\1CD001\1" + bytes(2041)


def test_the_desktop_entry_is_valid():
    entry = SHARE / "applications/terzetto.desktop"
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""


def test_the_appstream_data_is_valid():
    [data] = SHARE.glob("metainfo/*")
    result = subprocess.run(
        ["appstreamcli", "validate", "--no-net", data], capture_output=True, text=True, check=False
    )
    complaints = [line for line in result.stdout.splitlines() if line.startswith(("E:", "W:"))]
    assert "Validation" in result.stdout
    assert [line for line in complaints if "url-homepage-missing" not in line] == []  # we have none


@pytest.mark.parametrize(
    ("name", "content", "is_ours"),
    [
        ("game.iso", DEMO, True),
        ("GAME.ISO", RAW_HEADER + DEMO, True),
        ("game.bin.ecm", b"ECM\0\x8d\x02\0\2\0" + DEMO, True),
        ("debian.iso", ISO_9660, False),
        ("unknown.iso", bytes(range(256)), False),
        ("firmware.bin", bytes(range(256)), False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_desktop_gives_us_only_3do_discs(name, content, is_ours, tmp_path):
    shutil.copytree(SHARE / "mime", tmp_path / "mime")
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}
    subprocess.run(["update-mime-database", tmp_path / "mime"], env=environment, check=True)
    (tmp_path / name).write_bytes(content)
    command = ["gio", "info", "--attributes=standard::content-type", tmp_path / name]
    kind = subprocess.check_output(command, env=environment, text=True).split()[-1]
    assert (kind == "application/x-3do-rom") == is_ours, kind

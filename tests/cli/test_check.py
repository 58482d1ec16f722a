import json
import shutil
from contextlib import contextmanager

import pytest
from platformdirs import user_cache_path

from terzetto.cli import check
from terzetto.cli.main import main
from terzetto.console.compiler import prepare
from tests.support.demo import DEMO_DISC
from tests.support.disc_formats import write_archive
from tests.support.discs import PLAIN_CUE, raw_sectors, write
from tests.support.machine import program_disc

WAITS_FOR_A_PAL_LINE = """
    ldr r2, =0x03400034
    1: ldr r0, [r2]
    bic r0, r0, #0x800
    cmp r0, #300
    bne 1b
    ldr r0, =0x2C0000 + 4 * 320 * 50
    mvn r1, #0
    str r1, [r0]
    msr cpsr_fc, #0x13
    b .
"""


def test_each_disc_gets_one_row_and_one_record(tmp_path, capsys, monkeypatch):
    prepare()
    (cache := tmp_path / "cache" / "terzetto").mkdir(parents=True)
    (cache / "console").symlink_to(user_cache_path("terzetto") / "console")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache.parent))
    (discs := tmp_path / "discs").mkdir()
    halts = program_disc(discs / "a | halts.iso", "b .", version=(21, 10)).read_bytes()
    program_disc(discs / "b (Europe).iso", WAITS_FOR_A_PAL_LINE)
    program_disc(discs / "c.iso", WAITS_FOR_A_PAL_LINE)
    write(discs / "deeper" / "e.iso", "junk")
    write(discs / "deeper" / "game.bin", raw_sectors(halts))
    write(discs / "deeper" / "d.cue", PLAIN_CUE)
    write(discs / "e.iso", "junk")
    write_archive(discs / "f (UK).zip", {"f (Disc 1).iso": halts, "f (Disc 2).iso": halts})
    write(discs / "all.m3u", "c.iso")

    assert main(["check", str(discs), "--json", str(tmp_path / "report.json")]) == 0

    printed, progress = capsys.readouterr()
    rows = [[cell.strip() for cell in line[1:-1].split(" | ")] for line in printed.splitlines()[4:]]
    assert [row[:4] for row in rows] == [
        [r"a \| halts.iso", "NTSC", "21.10", "none"],
        ["b (Europe).iso", "PAL", "24.225", "field 2"],
        ["c.iso", "NTSC", "24.225", "none"],
        ["d.cue", "NTSC", "21.10", "none"],
        ["deeper/e.iso", "-", "-", "none"],
        ["e.iso", "-", "-", "none"],
        ["f (UK).zip#f (Disc 1).iso", "PAL", "21.10", "none"],
        ["f (UK).zip#f (Disc 2).iso", "PAL", "21.10", "none"],
    ]
    assert "7 of 7" in progress
    records = json.loads((tmp_path / "report.json").read_text())["discs"]
    assert [record["trouble"] or "none" for record in records] == [row[4] for row in rows]
    assert "stopped at address 0x10100" in records[0]["trouble"]
    assert (records[0]["kernel_address"], records[1]["trouble"]) == (0x10000, None)
    assert records[0]["log"].startswith("[starting kernel 21.10")
    assert records[2]["trouble"].endswith("It may need --region pal.")


def test_ctrl_c_keeps_the_discs_that_are_done(tmp_path, capsys, monkeypatch):
    @contextmanager
    def interrupting(label, logs_steps=False):
        def report(done, total):
            if logs_steps and done:
                raise KeyboardInterrupt

        yield report

    monkeypatch.setattr(check, "progress_line", interrupting)
    monkeypatch.setattr(check.os, "cpu_count", lambda: 1)
    write(tmp_path / "a.iso", "junk")
    shutil.copy(DEMO_DISC, tmp_path / "b.iso")
    assert main(["check", str(tmp_path), "--json", str(tmp_path / "report.json")]) == 130
    assert capsys.readouterr().out.splitlines()[-1].startswith("| a.iso")
    records = json.loads((tmp_path / "report.json").read_text())["discs"]
    assert [record["file"] for record in records] == ["a.iso"]


@pytest.mark.parametrize(
    ("name", "said"),
    [("a.cue", "be overwritten"), ("game.bin", "be overwritten"), ("gone/a.json", "no folder")],
)
def test_a_bad_place_for_the_report_is_refused_at_once(tmp_path, capsys, name, said):
    write(tmp_path / "game.bin", raw_sectors(DEMO_DISC.read_bytes()))
    write(tmp_path / "a.cue", PLAIN_CUE)
    assert main(["check", str(tmp_path), "--json", str(tmp_path / name)]) == 1
    printed, errors = capsys.readouterr()
    assert (printed, said in errors) == ("", True)


@pytest.mark.parametrize(("name", "said"), [("gone", "no folder"), (".", "no disc image")])
def test_a_folder_with_nothing_to_check_is_named(tmp_path, capsys, name, said):
    assert main(["check", str(tmp_path / name)]) == 1
    assert said in capsys.readouterr().err

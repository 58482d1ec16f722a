"""The suites run and count rightly. What they time is not judged here."""

import json
import subprocess

from tests.support.app import TERZETTO


def tables(tmp_path, suite, *words):
    report = tmp_path / "report.json"
    subprocess.run([TERZETTO, "bench", suite, *words, "--json", report], check=True)
    return json.loads(report.read_text())["suites"][suite]


def test_the_storm_reuses_images_only_with_the_pool_on(tmp_path):
    on, off = tables(tmp_path, "pool", "--changes", "4")

    assert "resize" in [row["frame"] for row in on["rows"]]
    assert [(row["frame"], row["count"]) for row in off["rows"]] == [
        ("new filter", 4),
        ("resize, making images", 12),
    ]


def test_the_capture_suite_accounts_for_every_frame(tmp_path):
    _, recording = tables(tmp_path, "capture", "--seconds", "1", "--size", "64x48")

    (row,) = recording["rows"]
    assert row["presented"] == 60
    assert row["encoded"] + row["starved"] in (60, 61)  # a starved last frame is encoded at the end

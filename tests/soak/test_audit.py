"""The soak is worth running only if it notices."""

from collections import Counter

import pytest

from terzetto.settings.file import update_settings
from terzetto.storage.folders import Folders
from tests.soak.audit import alarms_in, losses
from tests.soak.journal import Journal


@pytest.mark.parametrize(
    "line",
    [
        "VUID-vkDestroyDevice-device-00378(ERROR / SPEC): Validation Error: [ VUID ]",
        "Traceback (most recent call last):",
        "Fatal Python error: Segmentation fault",
        "Timeout (0:02:00)!",
        "That met a fault in Terzetto: KeyError().",
    ],
)
def test_a_sign_of_a_fault_is_an_alarm(line):
    assert alarms_in(f"capture: saved a.mp4\n{line}\n") == [line]


@pytest.mark.parametrize(
    ("kind", "details", "complaint"),
    [
        ("screenshot", {}, "only 0 are there"),
        ("recording", {}, "only 0 are there"),
        ("state", {"path": "nowhere"}, "was not saved"),
        ("quit", {"automatic": "nowhere"}, "cannot be resumed"),
        ("settings", {"section": "video", "values": {"filter": "crt"}}, "was set to crt"),
    ],
)
def test_what_is_missing_is_a_loss(tmp_path, kind, details, complaint):
    journal = Journal(tmp_path)
    journal.note(kind, **details)

    [loss] = losses(journal, Folders.locate(tmp_path), Counter())

    assert complaint in loss


@pytest.mark.parametrize(("stored", "count"), [("", 0), ("a.slangp", 1)])
def test_a_filter_chosen_after_a_preset_must_turn_it_off(tmp_path, stored, count):
    journal, folders = Journal(tmp_path), Folders.locate(tmp_path)
    journal.note("settings", section="video", values={"shader": "a.slangp"})
    journal.note("settings", section="video", values={"filter": "crt"})
    update_settings(
        folders.settings_file, {("video", "filter"): "crt", ("video", "shader"): stored}
    )

    assert len(list(losses(journal, folders, Counter()))) == count


@pytest.mark.parametrize("name", ["screenshots/a.png", "recordings/a.mp4", "states/a/slot-1.state"])
def test_what_does_not_open_is_a_loss(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_bytes(b"cut short")

    [loss] = losses(Journal(tmp_path), Folders.locate(tmp_path), Counter())

    assert "does not open" in loss

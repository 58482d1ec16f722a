"""After the app has ended: did it complain, and is all that it was asked to keep on disk?"""

import re
from collections import Counter
from pathlib import Path

import av
from PIL import Image

from terzetto.errors import TerzettoError
from terzetto.settings.file import read_stack
from terzetto.storage.states.file import read_label, read_state
from tests.support.displays import VALIDATION_MESSAGE
from tests.support.recordings import decode

ALARM = re.compile(
    r"^(?:Traceback|Fatal Python error|Timeout \(|Exception ignored|Q[A-Z]\w+(?:::|:)"
    r"|.*(?:fault in Terzetto|falling back)).*$",
    re.MULTILINE,
)
ROUTINE = re.compile(r"^(?:(?:vk|gl|video|capture|pads|sound): |present \d)")
UNREADABLE = (OSError, AssertionError, TerzettoError, av.FFmpegError)


def alarms_in(log):
    """
    >>> alarms_in("Slot 2 is empty.\\nQObject::killTimer: Timers cannot be stopped")
    ['QObject::killTimer: Timers cannot be stopped']
    """
    return list(dict.fromkeys(VALIDATION_MESSAGE.findall(log) + ALARM.findall(log)))


def remarks_in(log):
    """The warnings that the player was shown, and whatever else libraries printed."""
    return Counter(line for line in log.splitlines() if line and not ROUTINE.match(line))


def losses(journal, folders, opened):
    """Counts what did open in `opened`, and removes the captures, for the next visit's sake."""
    for kind, folder, check in (
        ("screenshot", folders.screenshots, _open_screenshot),
        ("recording", folders.recordings, _open_recording),
    ):
        paths, asked = sorted(folder.glob("*")), len(journal.read(kind))
        if len(paths) < asked:
            yield f"{asked} {kind}s were made, and only {len(paths)} are there."
        for path in paths:
            if failure := _failure_to(check, path):
                yield failure
            else:
                opened[kind] += 1
                path.unlink()
    yield from _lost_states(journal, folders, opened)
    yield from _lost_settings(journal, folders)


def _lost_states(journal, folders, opened):
    for path in folders.states.glob("*/*"):
        if failure := _failure_to(read_state, path):
            yield failure
    for event in journal.read("state"):
        label = read_label(Path(event["path"]))
        if label is None or label.saved_at < event["at"]:
            yield f"A state was not saved to {event['path']}."
        opened["state"] += 1
    for event in journal.read("quit"):
        if event["automatic"] and not Path(event["automatic"]).exists():
            yield "The game cannot be resumed."


def _lost_settings(journal, folders):
    wanted = {}
    for event in journal.read("settings"):
        changes = {(event["section"], key): value for key, value in event["values"].items()}
        if ("video", "filter") in changes:
            wanted["video", "shader"] = ""  # choosing a filter turns the preset off
        wanted |= changes
    stack, mistakes = read_stack(folders.settings_file)
    yield from mistakes
    for (section, key), value in wanted.items():
        if (stored := stack.effective().value(section, key)) != value:
            yield f"{section}.{key} was set to {value}, and is stored as {stored}."


def _failure_to(check, path):
    try:
        check(path)
    except UNREADABLE as error:
        return f"{path} does not open: {error!r}"
    return None


def _open_screenshot(path):
    with Image.open(path) as image:
        image.load()


def _open_recording(path):
    assert decode(str(path), keep=len).pictures, "it has no pictures"

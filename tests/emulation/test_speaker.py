import os
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from terzetto.bench.sound.suite import null_sink
from terzetto.core.field import SAMPLE_RATE
from terzetto.emulation.emulator import open_speaker
from terzetto.emulation.sound import Sound, output_names
from terzetto.emulation.speaker import NoSoundError, Speaker
from tests.support.displays import wait_until
from tests.support.platforms import linux_only

pytestmark = linux_only("it runs PulseAudio")

FIELD = np.zeros((735, 2), np.int16)


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:  # short enough for a socket's path
        yield Path(name)


@contextmanager
def pulseaudio(folder, monkeypatch):
    (folder / "native").unlink(missing_ok=True)
    before = set(psutil.Process().children())
    with null_sink(folder) as environment:
        for name in ("SDL_AUDIODRIVER", "PULSE_SERVER", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, environment[name])
        [server] = set(psutil.Process().children()) - before
        yield server


def pactl(*arguments):
    return subprocess.run(["pactl", *arguments], capture_output=True, text=True, check=True).stdout


def test_sound_comes_back_with_its_server(folder, monkeypatch):
    def is_drained_twice():
        sound.play(FIELD[:10], 1.0)
        return sound.control and sound.control.times_empty >= 2

    with closing(Sound(open_speaker)) as sound:
        for _ in range(2):
            with pulseaudio(folder, monkeypatch):
                sound.start()
                wait_until(is_drained_twice, "the sink to take sound")
            wait_until(lambda: sound.play(FIELD, 1.0) or not sound.control, "the loss to be seen")


@pytest.mark.parametrize("variables", [{}, {"PULSE_LATENCY_MSEC": "60"}])
def test_the_server_holds_the_whole_queue(folder, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pulseaudio(folder, monkeypatch), closing(Speaker()) as speaker:
        pactl("suspend-sink", "null", "1")
        assert speaker.queued() == 0
        for _ in range(12):
            speaker.enqueue(FIELD)
        assert speaker.queued() == SAMPLE_RATE // 5
        wait_until(lambda: "Buffer Latency: 200000" in pactl("list", "sink-inputs"), "the sound")
        pactl("suspend-sink", "null", "0")
        wait_until(lambda: speaker.queued() == 0, "the sink to take it")


def test_a_frozen_server_holds_up_nothing(folder, monkeypatch):
    with pulseaudio(folder, monkeypatch) as server, closing(Speaker()) as speaker:
        os.kill(server.pid, signal.SIGSTOP)
        try:
            for _ in range(600):
                speaker.enqueue(FIELD)
            assert speaker.queued() >= SAMPLE_RATE // 2
        finally:
            os.kill(server.pid, signal.SIGCONT)


def test_each_listed_name_opens_its_own_output(folder, monkeypatch):
    with pulseaudio(folder, monkeypatch):
        for sink in ("first", "second"):
            described = "sink_properties=device.description=Television"
            pactl("load-module", "module-null-sink", f"sink_name={sink}", described)
        assert output_names() == ["Null Output", "Television", "Television (2)"]
        for number, name in enumerate(output_names()):
            with closing(Speaker(name)):
                assert pactl("list", "short", "sink-inputs").split()[1] == str(number)
        with pytest.raises(NoSoundError, match="No such entity"):
            Speaker("Radio")

import json
import logging
import os
import socket
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from terzetto.capture.activity import Activity
from terzetto.capture.export.consumer import frames
from terzetto.capture.settings import CaptureError
from terzetto.video.reference import palette_pass
from terzetto.video.ring import SLOTS
from terzetto.video.settings import Backend
from terzetto.video.sharing import LINEAR, Memory, Sharing
from terzetto.video.vulkan import external
from tests.support.displays import PATIENCE_SECONDS, wait_until
from tests.support.pictures import assert_alike, enlarged, every_rule
from tests.support.recordings import decode

SOURCE, SIZE = (33, 25), "99x75"  # rows that no driver leaves unpadded


@pytest.fixture
def path():
    with tempfile.TemporaryDirectory() as folder:  # short, as a socket's path must be
        yield Path(folder, "frames")


def export(game, path, backend=Backend.SOFTWARE):
    game.video = replace(game.video, filter="nearest")
    game.manager.export(game.setup(backend, size=SIZE), path)
    return game.manager.running[Activity.EXPORT].pipeline


def connect(path, pipeline):
    client = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    client.settimeout(PATIENCE_SECONDS)
    client.connect(os.fspath(path))
    assert json.loads(client.recv(1024))["version"] == 1
    wait_until(pipeline.consumer.demand)
    return client


@pytest.mark.parametrize(
    ("backend", "sharing", "named"),
    [
        (Backend.VULKAN, Sharing(Memory.OPAQUE_FD), "opaque fd"),
        (Backend.VULKAN, Sharing(Memory.OPAQUE_FD, LINEAR), "opaque-fd, linear"),
        (Backend.VULKAN, Sharing(Memory.SHARED), "shared memory"),
        (Backend.OPENGL, None, "shared memory"),
        (Backend.SOFTWARE, None, "shared memory"),
    ],
)
def test_the_consumer_receives_each_picture(
    game, path, monkeypatch, caplog, backend, sharing, named
):
    monkeypatch.setattr(external, "best_sharing", lambda device: sharing)
    caplog.set_level(logging.INFO)
    pipeline = export(game, path, backend)
    pictures = [every_rule(*SOURCE, seed) for seed in range(2 * SLOTS + 1)]

    with ThreadPoolExecutor(1) as consumer:
        received = consumer.submit(list, frames(path))
        wait_until(pipeline.consumer.demand)
        for picture in pictures:
            game.play(1, picture)
        game.wait_for_slots()
        game.manager.close()

    assert [number for number, _ in received.result()] == list(range(len(pictures)))
    for (_, pixels), picture in zip(received.result(), pictures, strict=True):
        assert_alike(pixels, enlarged(palette_pass(picture), 3))
    assert f"capture: exporting on {path} as {named}" in caplog.messages
    assert not path.exists()


def test_the_example_saves_a_frame_in_a_process_of_its_own(game, path, tmp_path):
    pipeline, picture = export(game, path, Backend.VULKAN), every_rule(*SOURCE)
    command = [sys.executable, "-m", "terzetto.capture.export.consumer", path, tmp_path / "a.png"]

    with subprocess.Popen(command) as consumer:
        wait_until(lambda: game.play(1, picture, waits=False) or consumer.poll() is not None)

    assert consumer.returncode == 0
    assert pipeline.renderer.ring.layout.memory != Memory.SHARED
    assert_alike(np.asarray(Image.open(tmp_path / "a.png")), enlarged(palette_pass(picture), 3))


def test_only_this_user_can_open_the_socket(game, path):
    export(game, path)

    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_consumer_that_stalls_and_dies_costs_nothing_and_another_follows(game, path, tmp_path):
    pipeline = export(game, path)
    game.manager.record(game.setup(), tmp_path / "run.mp4")
    recording = game.manager.running[Activity.RECORDING].pipeline

    with connect(path, pipeline):
        for _ in range(20):
            wait_until(lambda: recording.intake.free_slots)
            game.play(1, waits=False)
        assert (pipeline.counts.admitted, pipeline.counts.starved) == (SLOTS, 20 - SLOTS)
    game.wait_for_slots()
    with connect(path, pipeline) as another:
        game.play(1)
        assert json.loads(another.recv(1024))["frame"] == 20
    game.manager.close()

    assert decode(tmp_path / "run.mp4").pictures == list(range(21))


@pytest.mark.parametrize("message", [b"\xff", b"[]", b'{"release": 9}', b'{"release": []}'])
def test_a_consumer_that_talks_nonsense_is_hung_up_on(game, path, message):
    pipeline = export(game, path)

    with connect(path, pipeline) as client:
        client.send(message)
        assert client.recv(1024) == b""

    connect(path, pipeline).close()


def test_a_socket_left_by_a_killed_run_is_replaced(game, path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as dead:
        dead.bind(os.fspath(path))

    connect(path, export(game, path)).close()


def test_a_file_or_a_socket_in_use_is_left_alone(game, path):
    path.write_text("precious")
    with pytest.raises(CaptureError, match="something else has that name"):
        export(game, path)
    assert path.read_text() == "precious"

    path.unlink()
    with closing(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)) as busy:
        busy.bind(os.fspath(path))
        busy.listen()
        with pytest.raises(CaptureError, match="something else has that name"):
            export(game, path)


@pytest.mark.parametrize(("name", "cause"), [("no/frames", "no such"), ("x" * 300, "too long")])
def test_a_name_that_will_not_do_is_explained(game, path, name, cause):
    with pytest.raises(CaptureError, match=cause):
        export(game, path.parent / name)

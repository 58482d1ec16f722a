import queue
import threading

import pytest

from terzetto.storage.saves import writer as save_writer
from terzetto.storage.saves.folder import SaveFolder
from terzetto.storage.saves.writer import NvramWriter
from tests.support.fakes import nvram_image

PATIENCE = 30


class WatchedFolder(SaveFolder):
    def __init__(self, root):
        super().__init__(root / "saves" / "game", root / "fallback", pytest.fail)
        self.stored = queue.Queue()

    def store(self, image):
        super().store(image)
        self.stored.put((image, threading.current_thread()))


def test_a_change_is_written_unasked_and_on_another_thread(tmp_path):
    folder = WatchedFolder(tmp_path)
    writer = NvramWriter(folder, pytest.fail)
    writer.offer(nvram_image(1))

    image, thread = folder.stored.get(timeout=PATIENCE)

    writer.close()
    assert image == nvram_image(1)
    assert thread is not threading.current_thread()


def test_a_game_that_never_stops_saving_is_still_written(tmp_path, monkeypatch):
    monkeypatch.setattr(save_writer, "QUIET_SECONDS", 10 * PATIENCE)
    folder = WatchedFolder(tmp_path)
    writer = NvramWriter(folder, pytest.fail)
    writer.offer(nvram_image(1))
    assert folder.stored.get(timeout=PATIENCE)[0] == nvram_image(1)
    writer.close()


def test_closing_writes_the_latest_change(tmp_path):
    folder = WatchedFolder(tmp_path)
    writer = NvramWriter(folder, pytest.fail)
    writer.offer(nvram_image(1))
    writer.offer(nvram_image(2))
    writer.close()
    assert (folder.path / "current.nvram").read_bytes() == nvram_image(2)


def test_a_failed_write_is_reported_and_tried_until_it_works(tmp_path, monkeypatch):
    monkeypatch.setattr(save_writer, "RETRY_SECONDS", 0.01)
    obstacle = tmp_path / "saves"
    obstacle.touch()
    reports = queue.Queue()
    folder = WatchedFolder(tmp_path)
    writer = NvramWriter(folder, reports.put)

    writer.offer(nvram_image(1))
    assert "could not be written" in str(reports.get(timeout=PATIENCE))
    obstacle.unlink()
    while reports.get(timeout=PATIENCE) is not None:
        pass

    writer.close()
    assert (folder.path / "current.nvram").read_bytes() == nvram_image(1)


def test_an_unexpected_error_is_reported_and_the_save_is_written_later(tmp_path, monkeypatch):
    folder, reports = WatchedFolder(tmp_path), queue.Queue()
    writer = NvramWriter(folder, reports.put)
    with monkeypatch.context() as patch:
        patch.setattr(folder, "store", lambda image: 1 / 0)
        writer.offer(nvram_image(1))
        assert "ZeroDivisionError" in str(reports.get(timeout=PATIENCE))

    assert folder.stored.get(timeout=PATIENCE)[0] == nvram_image(1)
    writer.close()

"""A real core in this process, with calls added that it does not make itself."""

from ctypes import addressof, c_char_p, c_uint

import pytest

from terzetto.core import Region
from terzetto.libretro import HostSettings, abi
from terzetto.libretro.abi import Call
from terzetto.libretro.child.server import CoreServer
from terzetto.libretro.model import Game
from tests.support.cores import gambatte


@pytest.fixture
def server(exchange, tmp_path):
    return CoreServer(gambatte(), tmp_path, exchange)


@pytest.fixture
def playing(server, rom):
    assert load(server, rom).failure is None
    yield server
    server.unload()


def load(server, path):
    return server.serve(("load", Game(path, Region.NTSC, None, HostSettings())))


def call(server, number, data):
    return server.environment(number, addressof(data))


class Drive:
    """Obeys libretro.h: discs change only while the tray is open."""

    def __init__(self, accepts):
        self.discs, self.index, self.is_open, self.accepts = [b"first"], 0, False, accepts
        functions = (
            lambda is_open: setattr(self, "is_open", is_open) or True,
            lambda: self.is_open,
            lambda: self.index,
            lambda index: self.is_open and not setattr(self, "index", index),
            lambda: len(self.discs),
            self.replace,
            lambda: self.discs.append(None) or True,
        )
        members = zip(abi.DiskControl._fields_, functions, strict=True)
        self.interface = abi.DiskControl(*(kind(function) for (_, kind), function in members))

    def replace(self, index, game):
        self.discs[index] = game.contents.path
        return self.is_open and self.accepts


@pytest.mark.parametrize("accepts", [True, False])
def test_a_disc_is_changed_with_the_tray_open_or_the_old_one_stays(playing, rom, accepts):
    drive = Drive(accepts)
    call(playing, Call.SET_DISK_CONTROL_INTERFACE, drive.interface)
    reply = playing.serve(("change_disc", rom))

    assert drive.discs[drive.index] == (bytes(rom) if accepts else b"first")
    assert not drive.is_open
    assert (reply.failure is None) == accepts


def test_a_core_that_needs_hardware_rendering_is_refused_with_that_reason(server, tmp_path):
    assert not call(server, Call.SET_HW_RENDER, c_uint(1))
    (tmp_path / "refused.gb").write_bytes(b"short")

    assert "needs hardware rendering" in str(load(server, tmp_path / "refused.gb").failure)


def test_messages_and_the_wish_to_end_reach_the_app(playing):
    call(playing, Call.SET_MESSAGE, c_char_p(b"Insert\ndisc 2"))
    assert playing.serve(None).notices == ["Insert disc 2"]
    assert playing.serve(None) is None

    playing.environment(Call.SHUTDOWN, None)
    assert str(playing.serve(None).failure).endswith("has ended the game.")


def test_a_core_that_asks_is_told_each_fields_length(playing):
    lengths = []
    callback = abi.FrameTime._fields_[0][1](lengths.append)
    call(playing, Call.SET_FRAME_TIME_CALLBACK, abi.FrameTime(callback, 16667))
    playing.serve(None)

    assert lengths == [16667]

"""Against a stand-in for the desktop's service, on a bus of the test's own."""

import subprocess

import pytest
from jeepney import HeaderFields, MessageType, new_error, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from terzetto.session.screen_saver import ScreenSaver
from tests.support.displays import PATIENCE_SECONDS

COOKIE = 7
BUS = """<busconfig><listen>unix:dir=/tmp</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def service(tmp_path, monkeypatch):
    (tmp_path / "bus.conf").write_text(BUS)
    command = ["dbus-daemon", f"--config-file={tmp_path}/bus.conf", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        try:
            with open_dbus_connection() as connection:
                connection.send_and_get_reply(
                    message_bus.RequestName("org.freedesktop.ScreenSaver")
                )
                yield connection
        finally:
            daemon.terminate()


def answer(service, method, *reply):
    while True:
        call = service.receive(timeout=PATIENCE_SECONDS)
        if call.header.fields.get(HeaderFields.member) == method:
            service.send(new_method_return(call, *reply))
            return call.body
        if call.header.message_type is MessageType.method_call:
            service.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))


def test_the_session_holds_it_off_only_in_play(app, monkeypatch):
    asked = []
    monkeypatch.setattr(ScreenSaver, "hold_off", lambda _, wanted: asked.append(wanted))
    app.wait(lambda: asked[-1:] == [True])
    app.run("pause")
    app.wait(lambda: asked[-1:] == [False])


def test_it_is_held_off_in_play_and_let_go_after(service):
    saver = ScreenSaver()
    saver.hold_off(True)
    answer(service, "Inhibit", "u", (COOKIE,))
    saver.close()
    assert answer(service, "UnInhibit") == (COOKIE,)

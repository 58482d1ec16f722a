"""The real app, with a player who plugs in a pad and quits from the quick menu."""

import sys
import threading

from terzetto.cli.main import main
from terzetto.kiosk.app import Kiosk
from tests.support.displays import wait_until
from tests.support.pads import VirtualPad

play = Kiosk.run


def leave(kiosk):
    wait_until(lambda: kiosk.session.playback.game)
    pad = VirtualPad(kiosk.session.input.router)
    pad.tap("Pad Guide")
    wait_until(lambda: kiosk.session.input.view)
    pad.tap("Pad Up", "Pad South")


def play_watched(kiosk):
    threading.Thread(target=leave, args=[kiosk], daemon=True).start()
    play(kiosk)


if __name__ == "__main__":
    Kiosk.run = play_watched
    sys.exit(main())

"""The real app, with a player who plugs in a pad and quits from the quick menu."""

import sys
import threading

from terzetto.cli.main import main
from terzetto.kiosk.app import Kiosk
from tests.support.displays import wait_until
from tests.support.pads import VirtualPad

play = Kiosk.play


def leave(kiosk):
    wait_until(lambda: kiosk.emulator.game)
    pad = VirtualPad(kiosk.input_controller.router)
    pad.tap("Pad Guide")
    wait_until(lambda: kiosk.input_controller.view)
    pad.tap("Pad Up", "Pad South")


def play_watched(kiosk, disc):
    threading.Thread(target=leave, args=[kiosk], daemon=True).start()
    play(kiosk, disc)


if __name__ == "__main__":
    Kiosk.play = play_watched
    sys.exit(main())

"""What each hotkey does in the kiosk. The names are those of controls/defaults.py."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from terzetto.storage.states.store import AUTOMATIC

if TYPE_CHECKING:
    from terzetto.kiosk.app import Kiosk


def game_commands(kiosk: "Kiosk") -> dict[str, Callable[[], object]]:
    remote, choices, run_state = kiosk.remote, kiosk.choices, kiosk.emulator.run_state

    def switch_pause() -> None:
        kiosk.set_paused(not run_state.paused)
        kiosk.tell("Paused" if run_state.paused else "")

    def reset() -> None:
        run_state.reset()
        kiosk.set_paused(False)

    return {
        "pause": switch_pause,
        "frame-step": run_state.step,
        "slow-motion": remote.switch_slow_motion,
        "fast-forward-lock": remote.switch_fast_forward,
        "reset": reset,
        "save-state": lambda: remote.save_state(remote.slot),
        "load-state": lambda: remote.load_state(remote.slot),
        "resume": partial(remote.load_state, AUTOMATIC),
        "previous-slot": partial(remote.move_slot, -1),
        "next-slot": partial(remote.move_slot, 1),
        "undo-save": remote.undo_save,
        "undo-load": remote.undo_load,
        "next-disc": remote.next_disc,
        "troubleshoot": kiosk.troubleshooter.advise,
        "mute": partial(remote.switch_mute, choices),
        "volume-up": partial(remote.turn_volume, choices, 1),
        "volume-down": partial(remote.turn_volume, choices, -1),
        "screenshot": partial(kiosk.take_screenshot, as_shown=False),
        "screenshot-as-shown": partial(kiosk.take_screenshot, as_shown=True),
        "record": kiosk.capture_controller.switch_recording,
        "save-replay": kiosk.capture_controller.save_replay,
        "leave-full-screen": kiosk.input_controller.menu.toggle,  # there is no window to go back to
    }

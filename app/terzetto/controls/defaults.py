"""The bindings that a player starts with."""

from terzetto.controls.settings import Control

QUICK_MENU, FAST_FORWARD, REWIND = "quick-menu", "fast-forward", "rewind"

# The first player's key, and the button on every player's own pad.
CONTROLS = {
    Control.UP: ("Up", "Pad Up"),
    Control.DOWN: ("Down", "Pad Down"),
    Control.LEFT: ("Left", "Pad Left"),
    Control.RIGHT: ("Right", "Pad Right"),
    Control.A: ("Z", "Pad West"),
    Control.B: ("X", "Pad South"),
    Control.C: ("C", "Pad East"),
    Control.L: ("A", "Pad L1"),
    Control.R: ("S", "Pad R1"),
    Control.P: ("Enter", "Pad Start"),
    Control.X: ("Backspace", "Pad Back"),
    Control.STICK_UP: ("I", "Left Stick Up"),
    Control.STICK_DOWN: ("K", "Left Stick Down"),
    Control.STICK_LEFT: ("J", "Left Stick Left"),
    Control.STICK_RIGHT: ("L", "Left Stick Right"),
    Control.THROTTLE_UP: ("O", "Right Stick Up"),
    Control.THROTTLE_DOWN: ("U", "Right Stick Down"),
    Control.FIRE: ("V", "Pad R2"),
}

# The commands that both windows have. The menus' other commands bring their own keys.
COMMANDS = {
    QUICK_MENU: "F2, Pad Guide, Pad Back+Pad Start",
    FAST_FORWARD: "Tab",
    REWIND: "R",
    "pause": "Space, Pause",
    "frame-step": "F9",
    "slow-motion": "Ctrl+Left",
    "fast-forward-lock": "Ctrl+Right",
    "reset": "F10",
    "save-state": "F5",
    "load-state": "F8",
    "previous-slot": "F6",
    "next-slot": "F7",
    "undo-save": "",
    "undo-load": "",
    "next-disc": "",
    "troubleshoot": "",
    "mute": "Ctrl+M",
    "volume-up": "Ctrl+Up",
    "volume-down": "Ctrl+Down",
    "screenshot": "F12",
    "screenshot-as-shown": "Shift+F12",
    "resume": "Ctrl+R",
    "record": "Ctrl+Shift+R",
    "save-replay": "F4",
    "leave-full-screen": "Escape",
    "quit": "Ctrl+Q",
}

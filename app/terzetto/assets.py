"""Files that ship with the app: its icon and the demo disc."""

from importlib.resources import files
from pathlib import Path

ICON_FILE = str(files("terzetto.resources") / "icon.svg")


def demo_disc() -> Path:
    """The disc image that `--demo` opens. Its source lies beside it."""
    return Path(str(files("terzetto.resources") / "demo" / "demo.iso"))

"""Where the files that ship with the app are: shaders, boot code, the icon and the demo disc."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel or a bundle has both folders inside the package. A checkout has them beside app/.
_PARENT = _PACKAGE if (_PACKAGE / "shaders").is_dir() else _PACKAGE.resolve().parents[1]

SHADERS = _PARENT / "shaders"
RESOURCES = _PARENT / "resources"
ICON_FILE = str(RESOURCES / "icon.svg")


def demo_disc() -> Path:
    """The disc image that `--demo` opens. Its source lies beside it."""
    return RESOURCES / "demo" / "demo.iso"

"""The one way for the app to start a process of its own, installed by pip or in a bundle."""

import sys
from pathlib import PurePath

# A bundle has no interpreter to call, so its executable takes this flag in place of `-m`.
CHILD_FLAG = "--child"


def child_command(module: str, *arguments: str | PurePath) -> list[str]:
    """The command that runs one of our modules as `__main__`."""
    flags = [CHILD_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m"]
    return [sys.executable, *flags, module, *map(str, arguments)]

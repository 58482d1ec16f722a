"""The 3DO, a package for each chip. It knows no window, wall clock or file."""

from terzetto.console.console import Console
from terzetto.core.console_settings import ConsoleSettings

__all__ = ["Console", "ConsoleSettings"]

"""Draws the console's draw log again on the CPU, with several samples across each pixel.

Importing this package adds its units to those that `compiler.prepare` compiles, so only a higher
resolution pays for them.
"""

from terzetto.console.replay.replayer import Replayer

__all__ = ["Replayer"]

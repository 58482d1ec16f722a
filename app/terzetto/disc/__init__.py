"""Reads disc images of every format as numbered sectors, and the 3DO file system on them."""

from terzetto.disc.model import Disc, DiscError, Track
from terzetto.disc.opening import open_disc
from terzetto.disc.sets import disc_set
from terzetto.disc.suffixes import DISC_SUFFIXES
from terzetto.disc.titles import disc_title

__all__ = ["DISC_SUFFIXES", "Disc", "DiscError", "Track", "disc_set", "disc_title", "open_disc"]

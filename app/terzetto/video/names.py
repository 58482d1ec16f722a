"""Looking up a choice by a name that a player typed."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from terzetto.errors import TerzettoError

Name = TypeVar("Name", bound=str)


def plain(name: str) -> str:
    """Drop what does not tell names apart.

    >>> plain(" Sharp_Bilinear")
    'sharpbilinear'
    """
    return re.sub(r"[-_\s]", "", name).casefold()


def choose(what: str, text: str, names: Iterable[Name], aliases: Mapping[str, Name]) -> Name:
    """The name that `text` spells or is an alias of."""
    choices = {str(name): name for name in names}
    for spelling, name in {**choices, **aliases}.items():
        if plain(spelling) == plain(text):
            return name
    raise TerzettoError(f"There is no {what} called {text!r}; choose from {', '.join(choices)}.")

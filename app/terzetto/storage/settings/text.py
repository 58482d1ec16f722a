"""How plain values are spelled, in the file and in flags."""

import math
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from terzetto.errors import TerzettoError
from terzetto.names import choose, plain

SWITCH_WORDS = dict.fromkeys(["true", "yes", "on"], True) | dict.fromkeys(
    ["false", "no", "off"], False
)


def parse_as(value_type: type, text: str, what: str) -> Any:
    if issubclass(value_type, StrEnum):
        try:
            return value_type(text.strip())  # it may know aliases
        except ValueError:
            return choose(what, text, value_type, {})
    return PARSERS[value_type](text)


def check_limits(value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise TerzettoError(f"{value:g} is not from {lowest:g} to {highest:g}.")


def parse_ratio(text: str) -> float:
    """
    >>> parse_ratio("5:4"), parse_ratio("2")
    (1.25, 2.0)
    """
    width, colon, height = text.partition(":")
    divisor = _number(height) if colon else 1.0
    return _number(width) / divisor if divisor else math.inf


def _switch(text: str) -> bool:
    if plain(text) not in SWITCH_WORDS:
        raise TerzettoError(f"{text!r} is neither true nor false.")
    return SWITCH_WORDS[plain(text)]


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise TerzettoError(f"{text!r} is not a number such as 2 or 0.5.")
    return number


def _whole_number(text: str) -> int:
    number = _number(text)
    if not number.is_integer():
        raise TerzettoError(f"{text!r} is not a whole number.")
    return int(number)


PARSERS: dict[type, Callable[[str], object]] = {
    bool: _switch,
    int: _whole_number,
    float: _number,
    str: str.strip,
}

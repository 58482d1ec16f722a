"""Works through a field's log, and does to the shadow's pages what was done to VRAM's."""

from terzetto.console.compiler.layout import Array
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.draw_log.state import (
    CEL,
    PATCH,
    PATCH_MASK,
    SCAN,
    SERIAL_PAGE,
    SPORT_FILL,
    SPORT_READ,
)
from terzetto.console.replay.cels import replay_cel
from terzetto.console.replay.state import (
    PICTURE_SAMPLES,
    SHADOW_SAMPLES,
    SPAN,
    Replay,
    sample_index,
)
from terzetto.console.video.state import PAGE_WORDS


@inline
def _pixel_of(r: Replay, word: int, plane: int) -> int:
    return (word >> 16 if plane < r.scale else word) & 0xFFFF


@inline
def _in_shadow(r: Replay, place: int, plane: int) -> int:
    return sample_index(r, place, plane) & (SHADOW_SAMPLES - 1)


@inline
def _in_serial_page(r: Replay, plane: int) -> int:
    return plane * PAGE_WORDS * r.scale & 0xFFFF


@inline
def _enlarge(r: Replay, samples: Array[int], start: int, word: int, plane: int) -> None:
    for n in range(r.scale):
        samples[start + n] = _pixel_of(r, word, plane)


@inline
def _patch(r: Replay, at: int) -> None:
    words = r.machine.draw_log.words
    for plane in range(2 * r.scale):
        start, lower = _in_shadow(r, words[at] * PAGE_WORDS, plane), 0 if plane < r.scale else 1
        for n in range(PAGE_WORDS):
            if words[at + PATCH_MASK + (n >> 4)] >> (2 * (n & 15) + lower) & 1:
                _enlarge(r, r.shadow, start + n * r.scale, words[at + 1 + n], plane)


@inline
def _load_serial_page(r: Replay, at: int) -> None:
    for plane in range(2 * r.scale):
        for n in range(PAGE_WORDS):
            start = _in_serial_page(r, plane) + n * r.scale
            _enlarge(r, r.serial_page, start, r.machine.draw_log.words[at + n], plane)


@inline
def _sport(r: Replay, kind: int, at: int) -> None:
    words, count = r.machine.draw_log.words, PAGE_WORDS * r.scale & (SPAN - 1)
    for plane in range(2 * r.scale):
        start, serial = _in_shadow(r, words[at] * PAGE_WORDS, plane), _in_serial_page(r, plane)
        mask, fill = _pixel_of(r, words[at + 1], plane), _pixel_of(r, words[at + 2], plane)
        if kind == SPORT_READ:
            for n in range(count):
                r.serial_page[serial + n] = r.shadow[start + n]
        else:
            for n in range(count):
                new = fill if kind == SPORT_FILL else r.serial_page[serial + n]
                r.shadow[start + n] = (new & mask) | (r.shadow[start + n] & ~mask)


@inline
def _scan(r: Replay, at: int) -> None:
    words, width = r.machine.draw_log.words, r.width & (SPAN - 1)
    r.is_scanned[words[at]] = True
    for line in range(r.scale):
        source = _in_shadow(r, words[at + 1], words[at + 2] * r.scale + line)
        target = (words[at] * r.scale + line) * width & (PICTURE_SAMPLES - 1)
        for n in range(width):
            r.picture[target + n] = r.shadow[source + n]


@unit
def replay_log(r: Replay, length: int) -> None:
    """Replay the first `length` words of the machine's log. With a `width`, fill the picture."""
    words, at = r.machine.draw_log.words, 2
    while at < length:
        kind = words[at - 2]
        if kind == CEL:
            replay_cel(r, at)
        elif kind == PATCH:
            _patch(r, at)
        elif kind == SERIAL_PAGE:
            _load_serial_page(r, at)
        elif kind != SCAN:
            _sport(r, kind, at)
        elif r.width:
            _scan(r, at)
        at += words[at - 1] + 2

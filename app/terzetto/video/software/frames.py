"""Carries out plans on the CPU, with numpy versions of the simplest scaling shaders."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.video.geometry import Rect, Size
from terzetto.video.overlay import Overlay, Panel
from terzetto.video.plan import Plan, Step
from terzetto.video.reference import Words, packed_colours

Indices = NDArray[np.intp]

OPAQUE = np.uint32(0xFF00_0000)
FULL_WEIGHT = 256
BAND_PIXELS = 1 << 16
ALTERNATE_CHANNELS = np.uint32(0x00FF_00FF)
HALF_IN_EACH = np.uint32(0x0080_0080)


def draw_frame(picture: AnyPicture, plan: Plan, overlay: Overlay, frame: Words) -> None:
    """Fill `frame`, which has the plan's output size, with words of 0xFFRRGGBB."""
    x, y, width, height = plan.viewport
    area = frame[y : y + height, x : x + width]
    if area.size < frame.size:
        frame[:y] = frame[y + height :] = frame[:, :x] = frame[:, x + width :] = OPAQUE
    colours, (_, *steps) = packed_colours(picture) | OPAQUE, plan.steps  # after the palette pass
    for step in steps:
        is_last = step is steps[-1]
        target = area if is_last else _words(step.size.height, step.size.width)
        PASSES[step.shader](colours, target)
        colours = target
    if not steps:
        area[:] = colours
    for panel in overlay:
        _blend(frame, panel, plan.output)


def distinct_rows(plan: Plan) -> tuple[Plan, Indices]:
    """A plan for a shorter frame, which has each repeated row of `plan` only once.

    Also returns, for each row of the full frame, the row of the shorter one that it equals.
    """
    *earlier, last = plan.steps
    x, y, width, height = plan.viewport
    count = last.input_size.height
    if last.shader not in ("nearest", "sharp_bilinear") or height % count or height == count:
        return plan, np.arange(plan.output.height)
    rows = np.full(plan.output.height, count)  # one more row stands for the bars
    rows[y : y + height] = _under_centres(count, height)
    steps = *earlier, replace(last, size=Size(width, count))
    output, viewport = Size(plan.output.width, count + 1), Rect(x, 0, width, count)
    return replace(plan, output=output, viewport=viewport, steps=steps), rows


def equals_the_shaders(plan: Plan) -> bool:
    """Whether `draw_frame` draws this plan as a GPU does, but for rounding."""
    return not (plan.preset or plan.reads_gpu_samples) and all(map(_is_faithful, plan.steps[1:]))


def _is_faithful(step: Step) -> bool:
    if step.shader == "average":
        return not any(np.mod(step.input_size, step.size))
    return step.shader in PASSES


def _blend(frame: Words, panel: Panel, output: Size) -> None:
    x, y, width, height = panel.place(output)
    area = frame[y : y + height, x : x + width]
    red_first = np.ascontiguousarray(panel.pixels).view(np.uint32)[:height, :width, 0]
    for band in _bands(height, width):
        under, over = area[band], red_first[band]
        kept = ~over >> 24
        red_blue = over & ALTERNATE_CHANNELS
        blended = (red_blue << 16 | red_blue >> 16) + (over & ~ALTERNATE_CHANNELS)
        for shift in (0, 8):
            total = (under >> shift & ALTERNATE_CHANNELS) * kept + HALF_IN_EACH
            total += total >> 8 & ALTERNATE_CHANNELS  # with the next shift, divides by 255
            blended += (total >> 8 & ALTERNATE_CHANNELS) << shift
        under[:] = blended


def nearest(colours: Words, target: Words) -> None:
    wide = target if len(target) == len(colours) else _words(len(colours), target.shape[1])
    _repeat_rows(colours.T, wide.T)
    _repeat_rows(wide, target)


def sharp_bilinear(colours: Words, target: Words) -> None:
    """Mixing is the slow part, so it is done on whole rows, and while they are short."""
    height, width = target.shape
    if width % colours.shape[1]:
        columns = _sharp_rows(np.ascontiguousarray(colours.T), _words(width, len(colours)))
        _sharp_rows(np.ascontiguousarray(columns.T), target)
    elif height % len(colours):
        nearest(_sharp_rows(colours, _words(height, colours.shape[1])), target)
    else:
        nearest(colours, target)


def average(colours: Words, target: Words) -> None:
    """Unlike the shader, this weighs alike all the texels whose centres are under a pixel."""
    from PIL import Image  # only a higher resolution needs it

    if colours.shape != target.shape:
        image = Image.frombuffer("RGBX", colours.shape[::-1], colours, "raw", "RGBX", 0, 1)
        shrunk = image.resize(target.shape[::-1], Image.Resampling.BOX)
        colours = np.frombuffer(shrunk.tobytes(), np.uint32).reshape(target.shape) | OPAQUE
    target[:] = colours


PASSES: dict[str, Callable[[Words, Words], None]] = {
    "average": average,
    "nearest": nearest,
    "sharp_bilinear": sharp_bilinear,
}


@lru_cache(maxsize=8)
def _under_centres(source: int, output: int) -> Indices:
    return (2 * np.arange(output) + 1) * source // (2 * output)


def _repeat_rows(rows: Words, target: Words) -> None:
    """Give each of the target's rows the one under its centre."""
    times, left_over = divmod(len(target), len(rows))
    if left_over:
        chosen = _under_centres(len(rows), len(target))
        for band in _bands(*target.shape):
            target[band] = rows[chosen[band]]
    else:
        for first in range(times):
            target[first::times] = rows


def _sharp_rows(rows: Words, target: Words) -> Words:
    _repeat_rows(rows, target)
    mixed, neighbour, weight = _sharp_taps(len(rows), len(target))
    for band in _bands(len(mixed), target.shape[1]):
        target[mixed[band]] = _mix(target[mixed[band]], rows[neighbour[band]], weight[band])
    return target


def _bands(height: int, width: int) -> Iterator[slice]:
    """Groups of rows that are small enough for their arrays to stay in the CPU's cache."""
    rows = 1 + BAND_PIXELS // (width + 1)
    return (slice(top, top + rows) for top in range(0, height, rows))


def _words(height: int, width: int) -> Words:
    return np.empty((height, width), np.uint32)


@lru_cache(maxsize=4)
def _sharp_taps(source: int, output: int) -> tuple[Indices, Indices, Words]:
    """The output's rows that lie on a border, the source row beyond each, and its weight."""
    whole = max(1, output // source)
    own = _under_centres(source, output)
    offset = (np.arange(output) + 0.5) * source / output - (own + 0.5)
    weight = np.rint(FULL_WEIGHT * (whole * np.abs(offset) - (whole - 1) / 2))
    mixed = np.flatnonzero(weight > 0)
    neighbour = np.clip(own + np.sign(offset).astype(np.intp), 0, source - 1)
    return mixed, neighbour[mixed], weight[mixed, np.newaxis].astype(np.uint32)


def _mix(first: Words, second: Words, weight: Words) -> Words:
    """Blend the bytes of two arrays, by each row's weight of the second."""
    total, other = (each.view(np.uint8).astype(np.uint16) for each in (first, second))
    other -= total  # a negative difference wraps around, and so does the sum
    other *= weight.astype(np.uint16)
    total *= FULL_WEIGHT
    total += other
    total += FULL_WEIGHT // 2
    total >>= 8
    return total.astype(np.uint8).view(np.uint32)

"""How messages and statistics look."""

from collections.abc import Callable, Sequence

from terzetto.hud.canvas import Canvas, Colour
from terzetto.hud.host import Lettering
from terzetto.video.overlay import Panel

MARGIN = 10  # between the window's edge and a panel
PADDING = 7  # between a panel's edge and its contents
TEXT, LINE = 15, 21
MOST_LINES = 6
GRAPH_WIDTH, GRAPH_HEIGHT = 240, 48
GRAPH_TOP_SECONDS, GRAPH_GUIDE_SECONDS = 0.05, 1 / 60

BOX: Colour = (0, 0, 0, 170)
GUIDE: Colour = (110, 110, 110, 200)
GRAPH: Colour = (110, 230, 140, 255)


def paint_message(text: str, window_width: float, scale: float, lettering: Lettering) -> Panel:
    measure = _measurer(scale, lettering)
    room = max(TEXT, window_width / scale - 2 * (MARGIN + PADDING))
    lines = _wrapped(text, room, measure)[:MOST_LINES]
    width = min(room, max(map(measure, lines)))
    canvas = _box(width, LINE * len(lines), scale, lettering)
    for number, line in enumerate(lines):
        canvas.text((PADDING, PADDING + number * LINE, width, LINE), line, TEXT)
    return _panel(canvas, scale, at_bottom=True)


def paint_statistics(
    text: str, intervals: Sequence[float] | None, scale: float, lettering: Lettering
) -> Panel:
    # The size does not follow the digits, so the renderer can keep its texture and commands.
    width = _measurer(scale, lettering)("000.0 fps") if intervals is None else GRAPH_WIDTH
    height = (LINE if text else 0) + (0 if intervals is None else GRAPH_HEIGHT)
    canvas = _box(width, height, scale, lettering)
    if text:
        canvas.text((PADDING, PADDING, width, LINE), text, TEXT)
    if intervals is not None:
        _draw_graph(canvas, PADDING + height, intervals)
    return _panel(canvas, scale, at_bottom=False)


def _draw_graph(canvas: Canvas, bottom: float, intervals: Sequence[float]) -> None:
    def level(seconds: float) -> float:
        return bottom - GRAPH_HEIGHT * min(1.0, seconds / GRAPH_TOP_SECONDS)

    right, guide = PADDING + GRAPH_WIDTH, level(GRAPH_GUIDE_SECONDS)
    canvas.line([(PADDING, guide), (right, guide)], GUIDE)
    canvas.line([(right - age, level(each)) for age, each in enumerate(reversed(intervals))], GRAPH)


def _measurer(scale: float, lettering: Lettering) -> Callable[[str], float]:
    return lambda text: lettering(text, max(1, round(TEXT * scale))).shape[1] / scale


def _wrapped(text: str, room: float, measure: Callable[[str], float]) -> list[str]:
    if measure(text) <= room:
        return [text]
    lines, used = [""], 0.0
    for word in text.split():
        needed = measure(f"{word} ")
        if lines[-1] and used + needed > room:
            lines, used = [*lines, ""], 0.0
        lines[-1], used = f"{lines[-1]} {word}".lstrip(), used + needed
    return lines


def _box(width: float, height: float, scale: float, lettering: Lettering) -> Canvas:
    size = (width + 2 * PADDING, height + 2 * PADDING)
    canvas = Canvas(*size, scale, lettering)
    canvas.box((0, 0, *size), BOX, PADDING)
    return canvas


def _panel(canvas: Canvas, scale: float, at_bottom: bool) -> Panel:
    return Panel(canvas.finish(), at_bottom, (round(MARGIN * scale),) * 2)

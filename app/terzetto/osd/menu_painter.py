"""How the quick menu looks. Lengths are pixels of a 960x720 window."""

from math import ceil

from terzetto.osd.canvas import WHITE, Box, Canvas, Colour, measurer, wrapped
from terzetto.osd.pages import Item, RenderText, View
from terzetto.video.geometry import Size
from terzetto.video.overlay import Panel

DESIGN_SIZE = Size(960, 720)
SMALLEST_SCALE = 0.25
MARGIN, PADDING, RADIUS = 36, 16, 10
HEADER, FOOTER = 64, 46
ROW_WIDTH, ROW_HEIGHT, MOST_ROWS = 368, 46, 11
NOTE_WIDTH, NOTE_TEXT, NOTE_LINE, MOST_NOTE_LINES = 440, 18, 26, 10
TILE_WIDTH, TILE_HEIGHT, TILE_BORDER = 188, 180, 8
PICTURE_WIDTH, PICTURE_HEIGHT = 172, 129
TITLE_TEXT, ROW_TEXT, SMALL_TEXT = 23, 20, 14

CARD: Colour = (20, 22, 28, 240)
SELECTED: Colour = (43, 104, 214, 255)
EMPTY: Colour = (44, 47, 57, 255)
QUIET: Colour = (176, 181, 194, 255)


def paint_menu(view: View, output: Size, render_text: RenderText) -> Panel:
    """A list keeps to the left, so that a change of filter can be seen. Tiles are centred."""
    page, is_list = view.page, view.page.columns == 1
    across, down = (ROW_WIDTH, ROW_HEIGHT) if is_list else (TILE_WIDTH, TILE_HEIGHT)
    # A long list scrolls so that the row after the selected one shows.
    first = max(0, min(view.selected + 2, len(page.items)) - MOST_ROWS) if is_list else 0
    items = page.items[first : first + MOST_ROWS] if is_list else page.items
    width = across * page.columns + 2 * PADDING
    height = HEADER + down * ceil(len(items) / page.columns) + FOOTER
    fit = min(output.width / DESIGN_SIZE.width, output.height / DESIGN_SIZE.height)
    scale = max(SMALLEST_SCALE, fit)

    note = page.items[view.selected].note
    canvas = Canvas(width + (PADDING + NOTE_WIDTH if note else 0), height, scale, render_text)
    if note:
        lines = wrapped(note, NOTE_WIDTH - 2 * PADDING, measurer(NOTE_TEXT, scale, render_text))
        _paint_note(canvas, width + PADDING, lines[:MOST_NOTE_LINES])
    canvas.box((0, 0, width, height), CARD, RADIUS + PADDING / 2)
    canvas.text((2 * PADDING, 0, width - 4 * PADDING, HEADER), page.title, TITLE_TEXT)
    canvas.text((0, height - FOOTER, width, FOOTER), view.hint, SMALL_TEXT, QUIET, align=0.5)
    for place, item in enumerate(items):
        row, column = divmod(place, page.columns)
        box = (PADDING + column * across, HEADER + row * down, across, down)
        is_selected = first + place == view.selected
        if is_selected:
            canvas.box(box, SELECTED, RADIUS)
        (_paint_row if is_list else _paint_tile)(canvas, box, item, is_selected)

    left = MARGIN * scale if is_list else (output.width - width * scale) / 2
    top = (output.height - height * scale) / 2
    return Panel(canvas.finish(), offset=(max(0, round(left)), max(0, round(top))))


def _paint_note(canvas: Canvas, left: float, lines: list[str]) -> None:
    canvas.box((left, HEADER, NOTE_WIDTH, 2 * PADDING + NOTE_LINE * len(lines)), CARD, RADIUS)
    for number, line in enumerate(lines):
        top = HEADER + PADDING + number * NOTE_LINE
        canvas.text((left + PADDING, top, NOTE_WIDTH - PADDING, NOTE_LINE), line, NOTE_TEXT)


def _paint_row(canvas: Canvas, box: Box, item: Item, is_selected: bool) -> None:
    inner = (box[0] + PADDING, box[1], box[2] - 2 * PADDING, box[3])
    canvas.text(inner, item.title, ROW_TEXT, WHITE if item.is_enabled or is_selected else QUIET)
    if item.detail:
        detail = f"< {item.detail} >" if item.adjust and is_selected else item.detail
        canvas.text(inner, detail, ROW_TEXT - 2, WHITE if is_selected else QUIET, align=1)


def _paint_tile(canvas: Canvas, box: Box, item: Item, is_selected: bool) -> None:
    left, top = box[0] + TILE_BORDER, box[1] + TILE_BORDER
    frame = (left, top, PICTURE_WIDTH, PICTURE_HEIGHT)
    if item.picture is None:
        canvas.box(frame, EMPTY, 0)
    else:
        canvas.picture(frame, item.picture)
    line = (TILE_HEIGHT - PICTURE_HEIGHT - TILE_BORDER - 4) / 2
    below = top + PICTURE_HEIGHT + 2
    colour = WHITE if item.is_enabled or is_selected else QUIET
    canvas.text((left, below, PICTURE_WIDTH, line), item.title, SMALL_TEXT + 2, colour)
    colour = WHITE if is_selected else QUIET
    canvas.text((left, below + line, PICTURE_WIDTH, line), item.detail, SMALL_TEXT, colour)

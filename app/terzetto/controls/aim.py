"""From a point of the window to the pixel of the picture that is shown there."""

from terzetto.video.plan import Layout

Point = tuple[float, float]

CRT_BULGE = (0.075, 0.1)  # as in shaders/filters/crt_screen.glsl


def pixel_at(point: Point, layout: Layout) -> tuple[int, int] | None:
    """The pixel at `point` (in device pixels), or None in the bars or past a CRT's edge."""
    area, visible = layout.viewport, layout.visible
    x = 2 * (point[0] - area.x) / area.width - 1
    y = 2 * (point[1] - area.y) / area.height - 1
    across, down = (layout.curvature * bulge for bulge in CRT_BULGE)
    x, y = x * (1 + across * y * y), y * (1 + down * x * x)
    if not (-1 <= x < 1 and -1 <= y < 1):
        return None
    return (
        visible.x + int((x + 1) / 2 * visible.width),
        visible.y + int((y + 1) / 2 * visible.height),
    )

"""Where the picture lies in the window just now, for whoever points at it."""

from typing import NamedTuple, Self

from terzetto.video.filters import CRT
from terzetto.video.geometry import Rect, Size, visible_part
from terzetto.video.plan import Plan
from terzetto.video.settings import VideoSettings

CURVATURE_SLIDER = [slider.name for slider in CRT.sliders].index("crt-curvature")


class Layout(NamedTuple):
    output: Size  # the window, in real pixels
    viewport: Rect
    visible: Rect  # the part of the machine's own picture that fills the viewport
    curvature: float = 0.0  # of the CRT filter's glass

    @classmethod
    def of(cls, plan: Plan, picture: Size, settings: VideoSettings) -> Self:
        last = plan.steps[-1]
        is_curved = last.shader == CRT.passes[-1].shader
        curvature = last.sliders[CURVATURE_SLIDER] if is_curved else 0.0
        return cls(plan.output, plan.viewport, visible_part(picture, settings), curvature)

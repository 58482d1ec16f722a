"""Which GPU a Vulkan renderer is to use, and which have failed it."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from terzetto.video.renderer import VideoError
from terzetto.video.settings import Backend, VideoSettings


@dataclass
class GpuSearch:
    """A window keeps one for all its renderers, so that each starts past the GPUs that failed."""

    wanted: str = ""  # as in `video.gpu`
    may_use_opengl: bool = False  # if it has a GPU and Vulkan has only the CPU
    failures: dict[str, str] = field(default_factory=dict)  # the reasons, by GPU's name

    @classmethod
    def for_settings(cls, settings: VideoSettings) -> Self:
        return cls(settings.gpu, settings.backend == Backend.AUTO and not settings.gpu.strip())

    def prefers_opengl_to_the_cpu(self) -> bool:
        return self.may_use_opengl and opengl_has_a_gpu()


@cache
def opengl_has_a_gpu() -> bool:
    """Whether OpenGL draws on a GPU.

    The answer is kept, because under Wine, making a context while the window presents can hang.
    """
    from terzetto.video.opengl.renderer import OpenGlRenderer
    from terzetto.video.opengl.windowless import WindowlessContext

    try:
        with closing(OpenGlRenderer(WindowlessContext())) as renderer:
            return not renderer.info.is_software
    except VideoError:
        return False

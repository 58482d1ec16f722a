import pytest

from terzetto.video.backends import open_renderer
from terzetto.video.passes import Stage
from terzetto.video.settings import Backend
from terzetto.video.vulkan.renderer import VulkanRenderer
from tests.support.displays import validated, wayland, x11  # noqa: F401

GPU_RENDERERS = {
    "vulkan": VulkanRenderer,
    "vulkan-compute": lambda: VulkanRenderer(stage=Stage.COMPUTE),
    "opengl": lambda: open_renderer(Backend.OPENGL),
}


@pytest.fixture(scope="session")
def open_renderers():
    """Shared between tests, so that each shader is compiled once."""
    renderers = {}
    yield renderers
    for renderer in renderers.values():
        renderer.close()


def shared_renderer(open_renderers, kind):
    if kind not in open_renderers:
        open_renderers[kind] = GPU_RENDERERS[kind]()
    return open_renderers[kind]


@pytest.fixture(params=GPU_RENDERERS)
def renderer(request, open_renderers, validated):  # noqa: F811
    """Each offscreen renderer that runs shaders."""
    return shared_renderer(open_renderers, request.param)


@pytest.fixture
def vulkan(open_renderers, validated):  # noqa: F811
    return shared_renderer(open_renderers, "vulkan")

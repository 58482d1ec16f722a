"""The full-screen window and its renderer. Each back end needs a window of its own."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import SimpleQueue

import glfw

from terzetto.kiosk.events import Events
from terzetto.session.input_controller import InputController
from terzetto.video import backends
from terzetto.video.geometry import Size
from terzetto.video.glfw_window import GlfwWindow
from terzetto.video.renderer import VideoError
from terzetto.video.settings import Backend, VideoSettings
from terzetto.video.thread import RenderThread

TITLE = "Terzetto"


class Display:
    """Only `post` and `thread` are for other threads than the main one."""

    window: GlfwWindow
    events: Events

    def __init__(self, settings: VideoSettings) -> None:
        self.thread = RenderThread(settings)
        self.size = Size(1, 1)
        self.refresh_rate: float | None = None
        self._settings = settings
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._is_open = False
        self._closing = threading.Lock()  # nobody may wake glfw while it ends
        self._candidates: list[Backend] = [
            each for each in backends.candidates(settings.backend) if each is not Backend.SOFTWARE
        ]
        if not self._candidates:
            raise VideoError("--kiosk needs Vulkan or OpenGL; it has no software back end.")

    @property
    def backend(self) -> Backend:
        return self._candidates[0]

    def open(self, input_controller: InputController) -> None:
        self.window = GlfwWindow(TITLE, None, self.backend)
        self._is_open = True
        self.events = Events(self.window.handle, input_controller)
        self.size, self.refresh_rate = self.window.size, self.window.refresh_rate
        glfw.set_framebuffer_size_callback(self.window.handle, lambda *_: self._redraw())
        glfw.set_window_refresh_callback(self.window.handle, lambda *_: self._redraw())
        self.apply(self._settings)
        gpu, pool_mb = self._settings.gpu, self._settings.target_pool_mb
        opener = partial(backends.open_renderer, self.backend, self.window, gpu, pool_mb=pool_mb)
        self.thread.open(
            opener,
            self.size,
            lambda reason: self.post(partial(self._fall_back, input_controller, reason)),
        )

    def apply(self, settings: VideoSettings) -> None:
        self._settings = settings
        is_wayland = glfw.get_platform() == glfw.PLATFORM_WAYLAND
        mode = backends.safe_mode(settings.present_mode, is_wayland)
        self.thread.apply(replace(settings, present_mode=mode))

    def post(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)
        with self._closing:
            if self._is_open:
                glfw.post_empty_event()

    def wait(self, seconds: float) -> bool:
        """Handle events and posted jobs, and say whether the window is still wanted."""
        glfw.wait_events_timeout(seconds)
        while not self._jobs.empty():
            self._jobs.get()()
        return not glfw.window_should_close(self.window.handle)

    def close(self) -> None:
        self.thread.stop()
        self._close_window()

    def _close_window(self) -> None:
        with self._closing:
            was_open, self._is_open = self._is_open, False
        if was_open:
            self.window.close()

    def _redraw(self) -> None:
        self.size = self.window.size
        self.thread.show_window(self.size)

    def _fall_back(self, input_controller: InputController, reason: str) -> None:
        self._close_window()
        if not (remaining := backends.fall_back(self._candidates, reason)):
            raise VideoError(reason)
        self._candidates = remaining
        self.open(input_controller)

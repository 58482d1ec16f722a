"""The OpenGL renderer."""

from contextlib import ExitStack, closing
from ctypes import byref, c_uint64
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.video.geometry import Size
from terzetto.video.opengl import functions as constants
from terzetto.video.opengl.chain import WINDOW, Chain, Draw
from terzetto.video.opengl.functions import Functions, no_driver
from terzetto.video.opengl.objects import ObjectCache, Texture
from terzetto.video.overlay import PANEL, PANEL_STEP, Overlay, Panel
from terzetto.video.plan import FrameClock, Plan
from terzetto.video.renderer import DeviceInfo, GlContext, Outcome, refresh_wait
from terzetto.video.settings import Backend, PresentMode

OLDEST_VERSION = (3, 3)
# OpenGL tells only by its name that a driver draws on the CPU.
CPU_DRIVERS = ("llvmpipe", "softpipe", "Basic Render Driver", "Software Renderer")


class OpenGlRenderer:
    channels = "rgba"
    await_refresh = None  # OpenGL tells of a refresh only by holding up a swap
    open_replayer = None  # version 3.3 has no compute shaders

    def __init__(self, context: GlContext, is_timed: bool = False) -> None:
        self._context = context
        self.present_mode: PresentMode | None = None
        with ExitStack() as on_failure:
            on_failure.enter_context(closing(context))
            context.make_current(on_window=False)
            self._gl = gl = Functions(context.address_of)
            self.info = _describe(gl)
            _set_fixed_state(gl)
            on_failure.pop_all()
        self._objects = ObjectCache(gl)
        self._timer = gl.new("Queries") if is_timed else None
        self._chain: Chain | None = None
        self._chain_is_on_window = False
        self._swapped_size: Size | None = None
        self._chain_objects = ExitStack()
        self._panels: dict[Panel, tuple[Draw, ExitStack]] = {}

    def fit(self, size: Size, mode: PresentMode) -> Size:
        self._context.make_current(on_window=True)
        self.present_mode = self._context.set_present_mode(mode)
        self._keep_only_panels(())
        return size

    def prepare(self, plan: Plan) -> bool:
        """OpenGL compiles on the thread that draws, so nothing can be done ahead."""
        return True

    def present(
        self, picture: AnyPicture, plan: Plan, overlay: Overlay, clock: FrameClock | None = None
    ) -> Outcome:
        last_size, self._swapped_size = self._swapped_size, plan.output
        if last_size not in (None, plan.output):
            # On Wayland the buffer may keep its old size until a swap, so draw this frame twice.
            self.present(picture, plan, overlay)
        self._run(picture, plan, on_window=True)
        self._draw_overlay(overlay, plan.output)
        started = perf_counter()
        self._context.swap_buffers()
        has_waited = perf_counter() - started > refresh_wait(self.present_mode, self.info)
        return Outcome.SHOWN_AT_REFRESH if has_waited else Outcome.SHOWN

    def skip_frame(self) -> None:
        """Nothing here counts frames."""

    def draw(self, picture: AnyPicture, plan: Plan, clock: FrameClock | None = None) -> None:
        self._run(picture, plan, on_window=False)

    def finish(self) -> float | None:
        self._gl.Finish()
        if self._timer is None:
            return None
        nanoseconds = c_uint64()
        self._gl.GetQueryObjectui64v(self._timer, constants.QUERY_RESULT, byref(nanoseconds))
        return nanoseconds.value * 1e-9

    def read(self, picture: AnyPicture, plan: Plan) -> NDArray[np.uint8]:
        texels = np.empty((plan.output.height, plan.output.width, 4), np.uint8)
        self.read_into(picture, plan, texels)
        return texels[..., :3].copy()

    def read_into(self, picture: AnyPicture, plan: Plan, texels: NDArray[np.uint8]) -> None:
        self.draw(picture, plan)
        self._gl.ReadPixels(
            0, 0, *plan.output, constants.RGBA, constants.UNSIGNED_BYTE, texels.ctypes.data
        )
        self._gl.check()

    def release_window(self) -> None:
        self._context.make_current(on_window=False)

    def close(self) -> None:
        self._context.close()  # which takes its objects with it

    def _run(self, picture: AnyPicture, plan: Plan, on_window: bool) -> None:
        self._context.make_current(on_window)
        chain = self._chain
        if chain is None or chain.plan is not plan or on_window != self._chain_is_on_window:
            chain = self._new_chain(picture, plan, on_window)
        if self._timer is not None:
            self._gl.BeginQuery(constants.TIME_ELAPSED, self._timer)
        chain.run(picture)
        if self._timer is not None:
            self._gl.EndQuery(constants.TIME_ELAPSED)

    def _new_chain(self, picture: AnyPicture, plan: Plan, on_window: bool) -> Chain:
        for size in (plan.output, *(step.size for step in plan.steps)):
            self.info.check_size(size)
        self._chain, self._chain_is_on_window = None, on_window
        self._chain_objects.close()
        self._chain = Chain(self._objects, self._chain_objects, picture, plan, on_window)
        return self._chain

    def _draw_overlay(self, overlay: Overlay, output: Size) -> None:
        self._keep_only_panels(overlay)
        for panel in overlay:
            if panel not in self._panels:
                self._panels[panel] = self._upload_panel(panel, output)
            self._gl.Enable(constants.BLEND)
            self._panels[panel][0].run()
            self._gl.Disable(constants.BLEND)

    def _upload_panel(self, panel: Panel, output: Size) -> tuple[Draw, ExitStack]:
        owner = ExitStack()
        texture = Texture(self._gl, owner, panel.size)
        texture.upload(panel.pixels)
        place = panel.place(output)
        return Draw(
            self._objects, owner, PANEL_STEP, {PANEL: texture}, WINDOW, place, output
        ), owner

    def _keep_only_panels(self, overlay: Overlay) -> None:
        for panel in self._panels.keys() - overlay:
            self._panels.pop(panel)[1].close()


def _describe(gl: Functions) -> DeviceInfo:
    version = (gl.integer(constants.MAJOR_VERSION), gl.integer(constants.MINOR_VERSION))
    if version < OLDEST_VERSION:
        raise no_driver()
    name, vendor = (
        gl.GetString(which).decode(errors="replace")
        for which in (constants.RENDERER, constants.VENDOR)
    )
    largest = gl.integer(constants.MAX_TEXTURE_SIZE)
    is_software = any(driver in name for driver in CPU_DRIVERS)
    return DeviceInfo(Backend.OPENGL, name, version, largest, is_software, vendor)


def _set_fixed_state(gl: Functions) -> None:
    gl.BindVertexArray(gl.new("VertexArrays"))  # the core profile draws nothing without one
    gl.PixelStorei(constants.UNPACK_ALIGNMENT, 1)
    gl.Disable(constants.DITHER)
    gl.BlendFunc(constants.ONE, constants.ONE_MINUS_SRC_ALPHA)
    gl.ClearColor(0, 0, 0, 1)

"""Drawing to a window. In steady play a frame is five raw calls and two copies."""

import logging
from functools import partial
from itertools import zip_longest
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.video.geometry import Size
from terzetto.video.overlay import PANEL_STEP, Overlay
from terzetto.video.passes import Stage
from terzetto.video.plan import FrameClock, Plan
from terzetto.video.renderer import (
    OUT_OF_DATE,
    SHOWN,
    SHOWN_AT_REFRESH,
    AwaitRefresh,
    Outcome,
    RendererLostError,
    VideoError,
    refresh_wait,
)
from terzetto.video.settings import PresentMode
from terzetto.video.software.frames import equals_the_shaders
from terzetto.video.vulkan.binding import Handle, check
from terzetto.video.vulkan.chain import Chain, Staged
from terzetto.video.vulkan.commands import PRESENTED, Batch, FrameFence, GpuTimer, run_once
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.drawing import pipeline_key
from terzetto.video.vulkan.numpy_frames import NumpyFrames
from terzetto.video.vulkan.offscreen import read_back, target_shape
from terzetto.video.vulkan.pipelines import Pipelines
from terzetto.video.vulkan.swapchain import Surface, Swapchain, choose_size
from terzetto.video.vulkan.targets import Targets
from terzetto.video.vulkan.textures import Texture, record_upload

log = logging.getLogger(__name__)

NO_SIZE = Size(0, 0)
MAX_FAILED_FITS = 50  # in a row and at one size; the render thread makes about 100 tries a second


class WindowOutput:
    _swapchain: Swapchain
    _refresh_wait: float

    def __init__(
        self,
        scope: Scope,
        pipelines: Pipelines,
        targets: Targets,
        surface: Surface,
        stage: Stage,
        is_timed: bool,
    ) -> None:
        self.format = surface.format
        self.mode: PresentMode | None = None
        self.await_refresh: AwaitRefresh | None = None
        self._wanted_mode: PresentMode | None = None
        self._device, self._pipelines, self._surface = scope.device, pipelines, surface
        self._targets = targets
        self._chain = Chain(scope, pipelines, targets, stage, last_stage=Stage.FRAGMENT)
        self._fence = FrameFence(scope)
        self._timer = GpuTimer(scope, is_timed)
        self._swapchain_scope, self._panel_scope, self._batch_scope = (
            scope.enter_context(Scope(scope.device)) for _ in range(3)
        )
        self._batches: dict[tuple[int, Staged], Batch] = {}
        # A probe is timed, and is there to measure the shaders.
        self._prefers_numpy = (
            scope.device.info.is_software and not is_timed and surface.allow_copies()
        )
        self._numpy_frames: NumpyFrames | None = None  # while they draw the plan
        self._plan: Plan | None = None
        self._failed_fits, self._failed_at = 0, NO_SIZE
        self._overlay: Overlay = ()
        self._panels: list[tuple[Texture, Batch]] = []  # each with the commands that upload it

    def fit(self, wanted: Size, mode: PresentMode) -> Size:
        """Make a new swapchain and return its size, which is 0 by 0 if there is none for now."""
        if self.mode is None or mode != self._wanted_mode:
            self._wanted_mode, self.mode = mode, self._surface.nearest_mode(mode)
        self._device.wait_until_idle()
        self._forget_batches()
        self._plan = self._numpy_frames = None
        self._swapchain_scope.close()
        self.await_refresh = None
        try:
            size = self._make_swapchain(wanted, self.mode)
        except RendererLostError:
            raise
        except VideoError as error:  # NVIDIA's driver fails if the window is resized meanwhile
            self._failed_fits = self._failed_fits + 1 if wanted == self._failed_at else 1
            self._failed_at = wanted
            if self._failed_fits >= MAX_FAILED_FITS:
                raise
            log.debug("video: no swapchain yet: %s", error)
            return NO_SIZE
        self._failed_fits = 0
        return size

    def _make_swapchain(self, wanted: Size, mode: PresentMode) -> Size:
        capabilities = self._surface.ask("Capabilities")
        size = choose_size(capabilities, wanted)
        if 0 not in size:
            self._swapchain = swapchain = Swapchain(
                self._swapchain_scope, self._surface, capabilities, size, mode
            )
            self.await_refresh = swapchain.await_refresh if swapchain.watch else None
            self._refresh_wait = refresh_wait(mode, self._device.info)
        return size

    def draws_with_numpy(self, plan: Plan) -> bool:
        return self._prefers_numpy and equals_the_shaders(plan)

    def prepare(self, plan: Plan) -> bool:
        return self._compile(plan) and self._chain.preallocate(plan)

    def _compile(self, plan: Plan) -> bool:
        format = self._surface.format
        is_ready = self._chain.prepare(plan, format)
        # Not needed yet, but a message should not hold up a frame.
        self._pipelines.compiling(pipeline_key(PANEL_STEP, Stage.FRAGMENT, format, blends=True))
        return is_ready

    def present(
        self, picture: AnyPicture, plan: Plan, overlay: Overlay, clock: FrameClock | None
    ) -> Outcome:
        """Present a frame in few calls, since after a field's sleep the CPU cache is cold."""
        swapchain = self._swapchain
        if result := self._fence.raw_wait():
            check(result)
        if plan is not self._plan:
            self._use(plan)
        started = perf_counter()
        if (result := swapchain.acquire()) and (outcome := swapchain.note(result)):
            return outcome
        acquired = perf_counter()
        index = swapchain.index[0]
        if self._numpy_frames:
            self._fence.submit(self._numpy_frames.draw(picture, overlay, index))
        else:
            if overlay is not self._overlay:
                self._upload_overlay(overlay)
            key = index, self._chain.stage(picture, clock)
            self._fence.submit(self._batches.get(key) or self._new_batch(*key))
        if swapchain.watch:
            swapchain.number[0] += 1
        submitted = perf_counter()
        if result := swapchain.present[index]():
            swapchain.note(result)
        if swapchain.is_out_of_date:
            return OUT_OF_DATE
        waited = acquired - started + perf_counter() - submitted  # drivers block in either call
        return SHOWN_AT_REFRESH if waited > self._refresh_wait else SHOWN

    def finish(self) -> float | None:
        self._fence.wait()
        return self._timer.seconds() if self._batches else None

    def shows(self, plan: Plan) -> bool:
        """Whether the latest frame was drawn by this plan, apart from the bars."""
        shown = self._chain.plan
        return bool(shown and self._batches and shown.without_bars() == plan.without_bars())

    def read_latest(self) -> NDArray[np.uint8]:
        """The latest frame without bars or overlay. Only this chain has the frames before it."""
        assert self._chain.plan is not None
        self._fence.wait()
        with Scope(self._device) as scope:
            shape = target_shape(self._chain.plan.viewport.size, Stage.FRAGMENT)
            target = self._targets.lend(scope, shape)
            run_once(scope, lambda commands: self._chain.record_last_step(commands, scope, target))
            return read_back(target)

    def _use(self, plan: Plan) -> None:
        self._forget_batches()
        self._plan = self._numpy_frames = None
        if self.draws_with_numpy(plan):
            self._chain.release()
            self._numpy_frames = NumpyFrames(self._batch_scope, self._swapchain, plan)
        else:
            self._compile(plan)
            self._chain.use(plan)
        self._plan = plan

    def _upload_overlay(self, overlay: Overlay) -> None:
        before, self._overlay = self._overlay, overlay
        if _arrangement(overlay) != _arrangement(before):
            self._forget_batches()
        if [panel.size for panel in overlay] != [panel.size for panel in before]:
            self._targets.discard(self._panel_scope)
            self._panels, before = [self._new_panel(panel.size) for panel in overlay], ()
        for panel, old, (texture, upload) in zip_longest(overlay, before, self._panels):
            if panel is not old:
                texture.texels[:] = panel.pixels
                self._fence.submit_ahead(upload)

    def _new_panel(self, size: Size) -> tuple[Texture, Batch]:
        texture = Texture(self._panel_scope, size)
        return texture, Batch(self._panel_scope, partial(record_upload, textures=[texture]))

    def _new_batch(self, index: int, staged: Staged) -> Batch:
        swapchain, scope = self._swapchain, self._batch_scope
        target = swapchain.images[index]
        panels = [
            (texture.image, panel.place(target.shape.size))
            for panel, (texture, _) in zip(self._overlay, self._panels, strict=True)
        ]

        def record(commands: Handle) -> None:
            with self._timer.timing(commands):
                self._chain.record(commands, scope, staged, target, PRESENTED, panels)

        batch = Batch(scope, record, wait=[swapchain.acquired], signal=[swapchain.drawn[index]])
        self._batches[index, staged] = batch
        return batch

    def _forget_batches(self) -> None:
        self._batches.clear()
        self._batch_scope.close()


def _arrangement(overlay: Overlay) -> list[object]:
    return [(panel.size, panel.at_bottom, panel.offset) for panel in overlay]

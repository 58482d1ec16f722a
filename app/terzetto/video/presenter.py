"""Showing pictures in one window through one renderer, which is replaced if it is lost."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terzetto.core.draw_log import ReplayOptions
from terzetto.core.field import AnyPicture, GpuSamples, Picture, RgbPicture
from terzetto.errors import TerzettoError
from terzetto.video.geometry import Size, visible_part
from terzetto.video.overlay import Overlay
from terzetto.video.passes import Filter
from terzetto.video.plan import (
    FrameClock,
    Layout,
    PictureFormat,
    Plan,
    format_of,
    plan_native,
)
from terzetto.video.presets.choice import PresetChoice, plan_within_limits
from terzetto.video.renderer import OUT_OF_DATE, SHOWN, Outcome, Renderer, RendererLostError
from terzetto.video.settings import VideoSettings
from terzetto.video.upscaler import Upscaler

log = logging.getLogger(__name__)

MAX_LOSSES_IN_A_ROW = 3
MAX_LOSSES_WITH_A_PRESET = 2  # one that hangs the GPU would otherwise do so for ever

_Kind = tuple[tuple[int, ...], PictureFormat]  # all that a plan takes from a picture


class Presenter:
    def __init__(
        self,
        open_renderer: Callable[[], Renderer],
        settings: VideoSettings,
        on_late: Callable[[int], None] = lambda scale: None,
        presets: PresetChoice | None = None,
    ) -> None:
        self._open_renderer, self._on_late = open_renderer, on_late
        self._upscaler: Upscaler | None = None  # while the renderer's own device replays
        self.renderer = open_renderer()
        log.info("video: %s (%s)", self.renderer.info.backend, self.renderer.info.name)
        self._settings = settings  # the settings in force
        self.next_settings: VideoSettings | None = None  # waiting for their shaders
        self._window_size = Size(0, 0)
        self._output: Size | None = None  # None until the renderer is fitted to the window
        self._plan: Plan | None = None
        self._planned_for: _Kind | None = None
        self._steady_for: _Kind | None = None  # pictures of this kind take the fast path
        self._is_cropped = False
        self._shown: tuple[AnyPicture, Overlay] | None = None  # if a repeat may be skipped
        self._losses = self._losses_with_preset = 0
        self._presets = presets or PresetChoice()
        self._preset: Filter | None = None  # in force; the filter draws until it is ready
        if settings.shader:
            self.apply(settings)

    @property
    def is_preparing(self) -> bool:
        """Whether new settings wait for the renderer, which gets on with them at each present."""
        return self.next_settings is not None and not self._presets.is_loading

    @property
    def preset(self) -> Filter | None:
        return self._preset

    def layout(self, picture: Size) -> Layout | None:
        """Where the picture is drawn. `picture` is its size before deinterlacing."""
        plan = self._plan
        return Layout.of(plan, picture, self._settings) if plan else None

    def apply(self, settings: VideoSettings) -> None:
        self.next_settings, self._steady_for = settings, None
        self._presets.choose(settings.shader, settings.shader_folder)

    def replay_on_gpu(self, options: ReplayOptions | None) -> None:
        if options and (open_replayer := self.renderer.open_replayer):
            self._upscaler = self._upscaler or Upscaler(self._on_late)
            self._upscaler.choice = open_replayer, options
        elif self._upscaler:
            self._upscaler.close()
            self._upscaler = None

    def resize(self, size: Size) -> None:
        """Note the window's size. The window may now be blank, so the next frame is drawn."""
        self._shown = None
        if size != self._window_size:
            self._window_size = size
            self._unfit()

    def release_window(self) -> None:
        self.renderer.release_window()
        self._unfit()

    def present(
        self, picture: AnyPicture, overlay: Overlay, clock: FrameClock | None = None
    ) -> Outcome:
        try:
            if self._upscaler:
                picture = self._upscaler.draw(picture)
            kind = picture.pixels.shape, format_of(picture)
            shown, self._shown = self._shown, None
            if kind != self._steady_for or self._plan is None:
                outcome = self._decide_and_present(picture, kind, overlay, clock)
            elif shown and overlay is shown[1] and is_repeat(picture, shown[0]):
                self.renderer.skip_frame()
                outcome = SHOWN
            else:
                visible = cropped(picture, self._settings) if self._is_cropped else picture
                outcome = self.renderer.present(visible, self._plan, overlay, clock)
            # A GPU draws for next to nothing, and a variable-rate screen flickers if frames stop.
            if outcome is SHOWN and self.renderer.info.is_software:
                is_still = self._plan is not None and not self._plan.changes_every_frame
                self._shown = (picture, overlay) if is_still else None
        except RendererLostError as loss:
            self._replace_renderer(loss)
            outcome = OUT_OF_DATE
        except TerzettoError as error:
            if self._preset is None:
                raise
            self._presets.refuse(self._preset, error)
            self._drop_preset()
            outcome = OUT_OF_DATE
        else:
            self._losses = 0
        if outcome is OUT_OF_DATE:
            self._unfit()
        return outcome

    def read(self, picture: AnyPicture, as_shown: bool) -> NDArray[np.uint8]:
        """The picture without overlay or bars: filtered at its size on screen, or unfiltered."""
        settings = self.next_settings or self._settings
        picture = self._upscaler.draw(picture) if self._upscaler else picture
        visible = cropped(picture, settings)
        format = format_of(picture)
        if not as_shown:
            return self.renderer.read(visible, plan_native(size_of(visible), format))
        settings = self._settings if self._preset else settings
        output = self._output or self._window_size
        plan = plan_within_limits(size_of(picture), output, settings, format, self._preset)
        return self.renderer.read(visible, plan.without_bars())

    def _unfit(self) -> None:
        self._output = self._steady_for = None

    def _decide_and_present(
        self, picture: AnyPicture, kind: _Kind, overlay: Overlay, clock: FrameClock | None
    ) -> Outcome:
        if self.next_settings is not None and not self._presets.is_loading:
            self._switch_when_ready(picture, self.next_settings)
        if self._output is None:
            self._output = self.renderer.fit(self._window_size, self._settings.present_mode)
            self._plan = None
        if 0 in self._output:  # minimised, on Windows
            return OUT_OF_DATE
        if self._plan is None or kind != self._planned_for:
            self._plan = plan_within_limits(
                size_of(picture), self._output, self._settings, format_of(picture), self._preset
            )
            self._planned_for = kind
        self._steady_for = kind if self.next_settings is None else None
        visible = cropped(picture, self._settings)
        self._is_cropped = visible is not picture
        return self.renderer.present(visible, self._plan, overlay, clock)

    def _switch_when_ready(self, picture: AnyPicture, settings: VideoSettings) -> None:
        """The old filter goes on drawing while the new one's shaders compile."""
        preset = self._presets.preset
        if self._is_ready(picture, settings, preset):
            if settings.present_mode != self._settings.present_mode:
                self._output = None
            self._settings, self.next_settings, self._plan = settings, None, None
            self._preset = preset

    def _is_ready(
        self, picture: AnyPicture, settings: VideoSettings, preset: Filter | None
    ) -> bool:
        if self._output is None:  # nothing can be prepared, and only a preset is worth waiting for
            return preset is None or preset is self._preset
        with self._presets.refusing(preset):
            size, format = size_of(picture), format_of(picture)
            plan = plan_within_limits(size, self._window_size, settings, format, preset)
            return self.renderer.prepare(plan)
        return False

    def _drop_preset(self) -> None:
        """Draw with the filter. The preset comes back when it is ready, unless it is refused."""
        self._preset = None
        self.apply(self.next_settings or self._settings)

    def _replace_renderer(self, loss: RendererLostError) -> None:
        self._losses += 1
        if self._losses > MAX_LOSSES_IN_A_ROW:
            raise loss
        log.warning("video: starting the renderer again: %s", loss)
        if self._preset:
            self._losses_with_preset += 1
            if self._losses_with_preset % MAX_LOSSES_WITH_A_PRESET == 0:
                self._presets.refuse(self._preset, loss)
            self._drop_preset()
        upscaler, self._upscaler = self._upscaler, None  # its replayer goes with the renderer
        self.renderer.close()
        self.renderer = self._open_renderer()
        self.replay_on_gpu(upscaler.choice[1] if upscaler and upscaler.choice else None)


def size_of(picture: AnyPicture) -> Size:
    return Size(picture.width, picture.height)


def is_repeat(picture: AnyPicture, last: AnyPicture) -> bool:
    """Whether two pictures of the same size and format look the same."""
    if isinstance(picture.samples, GpuSamples) or isinstance(last.samples, GpuSamples):
        return False
    return picture is last or all(map(_are_equal, _arrays(picture), _arrays(last)))


def _arrays(picture: AnyPicture) -> list[Any]:
    lines = picture.lines if isinstance(picture, Picture) else None
    return [picture.pixels, lines, picture.previous, picture.samples]


def _are_equal(one: NDArray[Any] | None, other: NDArray[Any] | None) -> bool:
    return one is other or (one is not None and other is not None and np.array_equal(one, other))


def cropped(picture: AnyPicture, settings: VideoSettings) -> AnyPicture:
    if not (settings.crop_x or settings.crop_y):
        return picture
    x, y, width, height = visible_part(size_of(picture), settings)
    part = np.s_[y : y + height, x : x + width]
    if isinstance(picture, RgbPicture):
        return RgbPicture(picture.pixels[part].copy(), picture.aspect)
    previous = None if picture.previous is None else picture.previous[part].copy()
    pixels, lines = picture.pixels[part].copy(), picture.lines[y : y + height]
    return replace(picture, pixels=pixels, lines=lines, previous=previous)  # samples stay whole

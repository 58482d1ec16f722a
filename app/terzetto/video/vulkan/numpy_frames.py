"""Draws a window's frames with numpy, for a Vulkan driver that runs on the CPU.

Such a driver takes twenty times as long to shade a plain enlargement as to copy one.
"""

from functools import partial
from itertools import pairwise

import numpy as np

from terzetto.core.field import AnyPicture
from terzetto.video.overlay import Overlay
from terzetto.video.plan import Plan
from terzetto.video.reference import Words
from terzetto.video.software.frames import Indices, distinct_rows, draw_frame
from terzetto.video.vulkan.binding import Handle, ffi, lib
from terzetto.video.vulkan.commands import (
    COPIED_TO,
    DISCARDED,
    DRAWING_STAGE,
    PRESENTED,
    Batch,
    transition,
)
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.memory import COLOUR_LAYER, Image, upload_buffer
from terzetto.video.vulkan.swapchain import Swapchain

ACQUIRED = DISCARDED._replace(stages=DRAWING_STAGE)  # the stage at which a batch awaits its image


class NumpyFrames:
    """A buffer for one plan's frames, and the batches that copy it to each swapchain image."""

    def __init__(self, scope: Scope, swapchain: Swapchain, plan: Plan) -> None:
        self._scope, self._swapchain = scope, swapchain
        self._buffer = upload_buffer(scope, 4 * plan.output.width * plan.output.height)
        # The copy can repeat rows at no cost, unless an overlay makes them differ.
        self._plain = self._layout(*distinct_rows(plan))
        self._overlaid = self._layout(plan, np.arange(plan.output.height))

    def draw(self, picture: AnyPicture, overlay: Overlay, index: int) -> Batch:
        """Draw a frame, and return the batch that copies it to an image. The GPU must be idle."""
        plan, frame, batches = self._overlaid if overlay else self._plain
        draw_frame(picture, plan, overlay, frame)
        return batches[index]

    def _layout(self, plan: Plan, rows: Indices) -> tuple[Plan, Words, list[Batch]]:
        frame: Words = np.ndarray(plan.output[::-1], np.uint32, self._buffer.bytes)
        swapchain, regions = self._swapchain, _regions(rows, plan.output.width)
        batches = [
            Batch(self._scope, partial(self._record, image, regions), [swapchain.acquired], [drawn])
            for image, drawn in zip(swapchain.images, swapchain.drawn, strict=True)
        ]
        return plan, frame, batches

    def _record(self, image: Image, regions: Handle, commands: Handle) -> None:
        transition(commands, [image], ACQUIRED, COPIED_TO)
        ends = self._buffer.handle, image.handle, COPIED_TO.layout
        lib.vkCmdCopyBufferToImage(commands, *ends, len(regions), regions)
        transition(commands, [image], COPIED_TO, PRESENTED)


def _regions(rows: Indices, width: int) -> Handle:
    """The copies that give each row of an image the buffer's row that `rows` names for it."""
    starts = np.flatnonzero(np.diff(rows) != 1) + 1
    regions = [
        (4 * width * int(rows[top]), 0, 0, COLOUR_LAYER, (0, top, 0), (width, end - top, 1))
        for top, end in pairwise([0, *starts.tolist(), len(rows)])
    ]
    return ffi.new("VkBufferImageCopy[]", regions)

"""Drawing to an image of our own, and reading it back."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import Picture
from terzetto.video.passes import Stage
from terzetto.video.plan import Plan
from terzetto.video.vulkan.binding import Handle, vk
from terzetto.video.vulkan.chain import TARGET_USAGES, Chain
from terzetto.video.vulkan.commands import COPIED_FROM, TRANSFER_STAGE, Batch, Timeline, run_once
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.memory import (
    Buffer,
    Image,
    ImageShape,
    new_image,
    readback_buffer,
    whole_copy,
)
from terzetto.video.vulkan.pipelines import Pipelines
from terzetto.video.vulkan.stopwatch import Stopwatch
from terzetto.video.vulkan.textures import RGBA8

# To be read back, and for the bars to be cleared when the stage is compute.
COPY_USAGE = vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT


class OffscreenOutput:
    _target: Image

    def __init__(self, scope: Scope, pipelines: Pipelines, stage: Stage, is_timed: bool) -> None:
        self._usage = TARGET_USAGES[stage] | COPY_USAGE
        self._chain = Chain(scope, pipelines, stage, last_stage=stage)
        self._timeline = Timeline(scope)
        self._stopwatch = Stopwatch(scope, is_timed)
        self._scope = scope.enter_context(Scope(scope.device))  # for what depends on the plan
        self._batches: dict[bool, Batch] = {}

    def holds(self, plan: Plan) -> bool:
        return plan is self._chain.plan

    def prepare(self, plan: Plan) -> bool:
        return self._chain.prepare(plan, RGBA8)

    def draw(self, picture: Picture, plan: Plan) -> None:
        self._timeline.wait()
        if not self.holds(plan):
            self._use(plan)
        has_previous = picture.previous is not None
        if has_previous not in self._batches:
            self._batches[has_previous] = Batch(self._scope, partial(self._record, has_previous))
        self._chain.source.stage(picture)
        self._timeline.submit(self._batches[has_previous])

    def finish(self) -> float | None:
        self._timeline.wait()
        return self._stopwatch.seconds()

    def read_back(self) -> NDArray[np.uint8]:
        width, height = self._target.shape.size
        self._timeline.wait()
        with Scope(self._scope.device) as brief:
            buffer = readback_buffer(brief, width * height * 4)
            run_once(brief, partial(self._record_read_back, buffer))
            return np.frombuffer(buffer.bytes, np.uint8).reshape(height, width, 4)[..., :3].copy()

    def _use(self, plan: Plan) -> None:
        self._batches.clear()
        self._scope.close()
        self._target = new_image(self._scope, ImageShape(plan.output, RGBA8, self._usage))
        self._chain.use(plan)

    def _record(self, has_previous: bool, commands: Handle) -> None:
        with self._stopwatch.timing(commands):
            self._chain.record(commands, self._scope, has_previous, self._target, COPIED_FROM)

    def _record_read_back(self, buffer: Buffer, commands: Handle) -> None:
        image = self._target
        vk.vkCmdCopyImageToBuffer(
            commands, image.handle, COPIED_FROM.layout, buffer.handle, 1, [whole_copy(image)]
        )
        for_the_host = vk.VkMemoryBarrier(
            srcAccessMask=vk.VK_ACCESS_TRANSFER_WRITE_BIT, dstAccessMask=vk.VK_ACCESS_HOST_READ_BIT
        )
        host = vk.VK_PIPELINE_STAGE_HOST_BIT
        vk.vkCmdPipelineBarrier(
            commands, TRANSFER_STAGE, host, 0, 1, [for_the_host], 0, None, 0, None
        )

"""Recording one step of a plan, as a draw or as a dispatch.

A resize or a new filter does this within a frame, so it goes round the slow wrappers.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from math import ceil

from terzetto.video.geometry import Rect, Size
from terzetto.video.passes import Stage
from terzetto.video.plan import Step
from terzetto.video.vulkan.binding import Handle, check, ffi, lib, vk
from terzetto.video.vulkan.commands import (
    COPIED_TO,
    DISCARDED,
    SAMPLED,
    STORED_TO,
    Use,
    transition,
)
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.memory import WHOLE_IMAGE, Image
from terzetto.video.vulkan.pipelines import (
    GROUP_SIZE,
    SAMPLER,
    STAGE_FLAGS,
    STORAGE,
    TARGET_BINDING,
    PipelineKey,
    Pipelines,
)

BLACK = vk.VkClearColorValue(float32=[0, 0, 0, 1])
CLEAR_TO_BLACK = ffi.new("VkClearValue *", {"color": BLACK})
# Starting a group costs more than a light shader does, so in a large pass each invocation shades
# several rows. A small pass needs all its invocations to keep the GPU full.
ENOUGH_INVOCATIONS = 500_000
MOST_ROWS = 8
BIND_POINTS = {
    Stage.FRAGMENT: vk.VK_PIPELINE_BIND_POINT_GRAPHICS,
    Stage.COMPUTE: vk.VK_PIPELINE_BIND_POINT_COMPUTE,
}


class Recorder:
    """Writes into one command buffer. What the commands refer to is made in `scope`."""

    def __init__(
        self, commands: Handle, scope: Scope, pipelines: Pipelines, images: Mapping[str, Image]
    ) -> None:
        self._commands = commands
        self._scope, self._pipelines, self._images = scope, pipelines, images

    def draw(
        self,
        step: Step,
        target: Image,
        area: Rect,
        afterwards: Use,
        on_top: Sequence[tuple[Step, Rect]] = (),
    ) -> None:
        """Fill `area` and blacken the rest of the target, then blend more steps on top."""
        shape = target.shape
        render_pass = self._pipelines.render_pass(
            shape.format, area.size != shape.size, afterwards.layout
        )
        begin = _beginning(render_pass, _framebuffer(target, render_pass), shape.size)
        lib.vkCmdBeginRenderPass(self._commands, begin, vk.VK_SUBPASS_CONTENTS_INLINE)
        self._draw_triangle(step, target, area, blends=False)
        for layer, place in on_top:
            self._draw_triangle(layer, target, place, blends=True)
        lib.vkCmdEndRenderPass(self._commands)

    def dispatch(self, step: Step, target: Image, area: Rect, afterwards: Use) -> None:
        """Fill `area` and blacken the rest of the target."""
        commands, before = self._commands, DISCARDED
        if area.size != target.shape.size:
            transition(commands, [target], DISCARDED, before := COPIED_TO)
            vk.vkCmdClearColorImage(commands, target.handle, before.layout, BLACK, 1, [WHOLE_IMAGE])
        transition(commands, [target], before, STORED_TO)
        self._bind(pipeline_key(step, Stage.COMPUTE, target.shape.format), step, target, area)
        lib.vkCmdDispatch(commands, *_groups(area.size), 1)
        transition(commands, [target], STORED_TO, afterwards)

    def _draw_triangle(self, step: Step, target: Image, area: Rect, blends: bool) -> None:
        key = pipeline_key(step, Stage.FRAGMENT, target.shape.format, blends)
        self._bind(key, step, target, area)
        viewport, scissor = _viewport_and_scissor(area)
        lib.vkCmdSetViewport(self._commands, 0, 1, viewport)
        lib.vkCmdSetScissor(self._commands, 0, 1, scissor)
        lib.vkCmdDraw(self._commands, 3, 1, 0, 0)

    def _bind(self, key: PipelineKey, step: Step, target: Image, area: Rect) -> None:
        commands, point = self._commands, BIND_POINTS[key.stage]
        layout = self._pipelines.layout(key.stage, key.input_count)
        sets = self._descriptors(layout.descriptors, key.stage, step, target)
        parameters = step.parameters(area.x, area.y)
        lib.vkCmdBindPipeline(commands, point, self._pipelines.pipeline(key))
        lib.vkCmdBindDescriptorSets(commands, point, layout.pipeline, 0, 1, sets, 0, ffi.NULL)
        lib.vkCmdPushConstants(
            commands, layout.pipeline, STAGE_FLAGS[key.stage], 0, len(parameters), parameters
        )

    def _descriptors(self, layout: Handle, stage: Stage, step: Step, target: Image) -> Handle:
        sampler, images = self._pipelines.sampler, self._images
        bound = [
            (sampler(read.smooth), images[read.texture].view, SAMPLED.layout)
            for read in step.inputs
        ]
        if stage is Stage.COMPUTE:
            bound.append((ffi.NULL, target.view, STORED_TO.layout))
        make = partial(DescriptorSet, layout, stage, len(step.inputs))
        descriptors: DescriptorSet = self._scope.borrow(layout, make)
        descriptors.fill(bound)
        return descriptors.handles


class DescriptorSet:
    """A descriptor set, with the structs that update it, which are built only once."""

    def __init__(self, layout: Handle, stage: Stage, input_count: int, scope: Scope) -> None:
        self._device = scope.device.handle
        kinds = dict.fromkeys(range(input_count), SAMPLER)
        if stage is Stage.COMPUTE:
            kinds[TARGET_BINDING] = STORAGE
        sizes = [vk.VkDescriptorPoolSize(kind, 1) for kind in kinds.values()]
        pool = scope.make("DescriptorPool", maxSets=1, pPoolSizes=sizes)
        request = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=[layout])
        self.handles = vk.vkAllocateDescriptorSets(self._device, request)  # an array of one
        self._images = ffi.new("VkDescriptorImageInfo[]", len(kinds))
        writes = [
            vk.VkWriteDescriptorSet(
                dstSet=self.handles[0],
                dstBinding=binding,
                descriptorCount=1,
                descriptorType=kind,
                pImageInfo=self._images + index,
            )
            for index, (binding, kind) in enumerate(kinds.items())
        ]
        self._writes = ffi.new("VkWriteDescriptorSet[]", writes)

    def fill(self, bound: Sequence[tuple[Handle, Handle, int]]) -> None:
        """A sampler, a view and a layout for each binding."""
        self._images[0 : len(bound)] = bound
        lib.vkUpdateDescriptorSets(self._device, len(bound), self._writes, 0, ffi.NULL)


def pipeline_key(step: Step, stage: Stage, format: int, blends: bool = False) -> PipelineKey:
    return PipelineKey(step.shader, stage, len(step.inputs), format, blends)


def _groups(size: Size) -> tuple[int, int]:
    rows = min(max(size.width * size.height // ENOUGH_INVOCATIONS, 1), MOST_ROWS)
    return ceil(size.width / GROUP_SIZE.width), ceil(size.height / (GROUP_SIZE.height * rows))


def _framebuffer(target: Image, render_pass: Handle) -> Handle:
    """The image's framebuffer, made once, as it suits every render pass of that format."""
    if target.framebuffer is None:
        owner, views = target.dependants, ffi.new("VkImageView[]", [target.view])
        info, made = ffi.new("VkFramebufferCreateInfo *"), ffi.new("VkFramebuffer *")
        info.sType, info.renderPass = vk.VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, render_pass
        info.attachmentCount, info.pAttachments = 1, views
        info.width, info.height, info.layers = *target.shape.size, 1
        check(lib.vkCreateFramebuffer(owner.device.handle, info, ffi.NULL, made))
        target.framebuffer = owner.own("Framebuffer", made[0], vk.vkDestroyFramebuffer)
    return target.framebuffer


# The structs below are plain values, and most are the same from one recording to the next.
@lru_cache
def _beginning(render_pass: Handle, framebuffer: Handle, size: Size) -> Handle:
    kind, whole = vk.VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, ((0, 0), size)
    fields = (kind, ffi.NULL, render_pass, framebuffer, whole, 1, CLEAR_TO_BLACK)
    return ffi.new("VkRenderPassBeginInfo *", fields)


@lru_cache
def _viewport_and_scissor(area: Rect) -> tuple[Handle, Handle]:
    return ffi.new("VkViewport *", (*area, 0, 1)), ffi.new("VkRect2D *", (area[:2], area[2:]))

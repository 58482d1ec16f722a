"""Recording one step of a plan, as a draw or as a dispatch."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil

from terzetto.video.geometry import Rect, Size
from terzetto.video.passes import Stage
from terzetto.video.plan import Step
from terzetto.video.vulkan.binding import Handle, ffi, vk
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
        framebuffer = self._scope.make(
            "Framebuffer",
            renderPass=render_pass,
            pAttachments=[target.view],
            width=shape.size.width,
            height=shape.size.height,
            layers=1,
        )
        begin = vk.VkRenderPassBeginInfo(
            renderPass=render_pass,
            framebuffer=framebuffer,
            renderArea=_rect(Rect(0, 0, *shape.size)),
            pClearValues=[vk.VkClearValue(color=BLACK)],
        )
        vk.vkCmdBeginRenderPass(self._commands, begin, vk.VK_SUBPASS_CONTENTS_INLINE)
        self._draw_triangle(step, target, area, blends=False)
        for layer, place in on_top:
            self._draw_triangle(layer, target, place, blends=True)
        vk.vkCmdEndRenderPass(self._commands)

    def dispatch(self, step: Step, target: Image, area: Rect, afterwards: Use) -> None:
        """Fill `area` and blacken the rest of the target."""
        commands, before = self._commands, DISCARDED
        if area.size != target.shape.size:
            transition(commands, [target], DISCARDED, before := COPIED_TO)
            vk.vkCmdClearColorImage(commands, target.handle, before.layout, BLACK, 1, [WHOLE_IMAGE])
        transition(commands, [target], before, STORED_TO)
        self._bind(pipeline_key(step, Stage.COMPUTE, target.shape.format), step, target, area)
        vk.vkCmdDispatch(commands, *_groups(area.size), 1)
        transition(commands, [target], STORED_TO, afterwards)

    def _draw_triangle(self, step: Step, target: Image, area: Rect, blends: bool) -> None:
        key = pipeline_key(step, Stage.FRAGMENT, target.shape.format, blends)
        self._bind(key, step, target, area)
        vk.vkCmdSetViewport(self._commands, 0, 1, [vk.VkViewport(*area, 0, 1)])
        vk.vkCmdSetScissor(self._commands, 0, 1, [_rect(area)])
        vk.vkCmdDraw(self._commands, 3, 1, 0, 0)

    def _bind(self, key: PipelineKey, step: Step, target: Image, area: Rect) -> None:
        commands, point = self._commands, BIND_POINTS[key.stage]
        layout = self._pipelines.layout(key.stage, key.input_count)
        descriptors = self._descriptors(layout.descriptors, key.stage, step, target)
        parameters = ffi.from_buffer(step.parameters(area.x, area.y))
        vk.vkCmdBindPipeline(commands, point, self._pipelines.compiling(key).result())
        vk.vkCmdBindDescriptorSets(commands, point, layout.pipeline, 0, 1, [descriptors], 0, None)
        vk.vkCmdPushConstants(
            commands, layout.pipeline, STAGE_FLAGS[key.stage], 0, len(parameters), parameters
        )

    def _descriptors(self, layout: Handle, stage: Stage, step: Step, target: Image) -> Handle:
        device = self._scope.device.handle
        bound = {
            number: (
                SAMPLER,
                self._pipelines.sampler(read.smooth),
                self._images[read.texture].view,
                SAMPLED,
            )
            for number, read in enumerate(step.inputs)
        }
        if stage is Stage.COMPUTE:
            bound[TARGET_BINDING] = (STORAGE, None, target.view, STORED_TO)
        kinds = [kind for kind, *_ in bound.values()]
        descriptors = self._scope.borrow(layout, partial(_new_descriptors, layout, kinds))
        writes = [
            vk.VkWriteDescriptorSet(
                dstSet=descriptors,
                dstBinding=binding,
                descriptorCount=1,
                descriptorType=kind,
                pImageInfo=[vk.VkDescriptorImageInfo(sampler, view, use.layout)],
            )
            for binding, (kind, sampler, view, use) in bound.items()
        ]
        vk.vkUpdateDescriptorSets(device, len(writes), writes, 0, None)
        return descriptors


def pipeline_key(step: Step, stage: Stage, format: int, blends: bool = False) -> PipelineKey:
    return PipelineKey(step.shader, stage, len(step.inputs), format, blends)


def _groups(size: Size) -> tuple[int, int]:
    rows = min(max(size.width * size.height // ENOUGH_INVOCATIONS, 1), MOST_ROWS)
    return ceil(size.width / GROUP_SIZE.width), ceil(size.height / (GROUP_SIZE.height * rows))


def _new_descriptors(layout: Handle, kinds: Sequence[int], scope: Scope) -> Handle:
    sizes = [vk.VkDescriptorPoolSize(kind, 1) for kind in kinds]
    pool = scope.make("DescriptorPool", maxSets=1, pPoolSizes=sizes)
    request = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=[layout])
    return vk.vkAllocateDescriptorSets(scope.device.handle, request)[0]


def _rect(area: Rect) -> Handle:
    return vk.VkRect2D(vk.VkOffset2D(area.x, area.y), vk.VkExtent2D(*area.size))

"""The logical device, and scopes that own what is made on it."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from terzetto.video.renderer import DeviceInfo, VideoError
from terzetto.video.settings import Backend
from terzetto.video.vulkan.binding import Handle, raw, vk
from terzetto.video.vulkan.instance import Gpu

PORTABILITY_SUBSET = "VK_KHR_portability_subset"  # must be enabled wherever it is offered


class Device:
    def __init__(self, gpu: Gpu, extensions: Sequence[str] = ()) -> None:
        self.gpu = gpu
        self.live_objects: Counter[str] = Counter()  # by kind
        properties = vk.vkGetPhysicalDeviceProperties(gpu.handle)
        version = properties.apiVersion
        self.info = DeviceInfo(
            Backend.VULKAN,
            gpu.name,
            (vk.VK_VERSION_MAJOR(version), vk.VK_VERSION_MINOR(version)),
            properties.limits.maxImageDimension2D,
            is_software=gpu.kind == vk.VK_PHYSICAL_DEVICE_TYPE_CPU,
        )
        self.timestamp_seconds = properties.limits.timestampPeriod * 1e-9
        families = vk.vkGetPhysicalDeviceQueueFamilyProperties(gpu.handle)
        self.timestamp_bits: int = families[gpu.queue_family].timestampValidBits
        memory = vk.vkGetPhysicalDeviceMemoryProperties(gpu.handle)
        self.memory_types = [
            memory.memoryTypes[index].propertyFlags for index in range(memory.memoryTypeCount)
        ]
        features = vk.vkGetPhysicalDeviceFeatures(gpu.handle)
        self.runs_compute_passes = bool(features.shaderStorageImageWriteWithoutFormat)
        self.handle = self._create(extensions)
        self.queue = vk.vkGetDeviceQueue(self.handle, gpu.queue_family, 0)

    def function(self, name: str) -> Handle:
        return vk.vkGetDeviceProcAddr(self.handle, name)

    def raw(self, name: str) -> Handle:
        return raw(self.handle, name)

    def wait_until_idle(self) -> None:
        vk.lib.vkDeviceWaitIdle(self.handle)  # unchecked: a lost device is as idle as it gets

    def close(self) -> None:
        vk.vkDestroyDevice(self.handle, None)

    def _create(self, extensions: Sequence[str]) -> Handle:
        listed = vk.vkEnumerateDeviceExtensionProperties(self.gpu.handle, None)
        offered = {each.extensionName for each in listed}
        if missing := set(extensions) - offered:
            raise VideoError(f"The Vulkan device {self.gpu.name} lacks {min(missing)}.")
        queue = vk.VkDeviceQueueCreateInfo(
            queueFamilyIndex=self.gpu.queue_family, queueCount=1, pQueuePriorities=[1.0]
        )
        features = vk.VkPhysicalDeviceFeatures(
            shaderStorageImageWriteWithoutFormat=self.runs_compute_passes
        )
        info = vk.VkDeviceCreateInfo(
            pQueueCreateInfos=[queue],
            ppEnabledExtensionNames=[*extensions, *offered & {PORTABILITY_SUBSET}],
            pEnabledFeatures=features,
        )
        return vk.vkCreateDevice(self.gpu.handle, info, None)


class Scope(ExitStack):
    """Destroys its objects when closed, newest first. It can be filled again afterwards."""

    def __init__(self, device: Device) -> None:
        super().__init__()
        self.device = device

    def make(self, kind: str, **fields: object) -> Handle:
        """For example make("Fence", flags=0), which stands for vkCreateFence and its info."""
        info = getattr(vk, f"Vk{kind}CreateInfo")(**fields)
        handle = getattr(vk, f"vkCreate{kind}")(self.device.handle, info, None)
        return self.own(kind, handle, getattr(vk, f"vkDestroy{kind}"))

    def own(self, kind: str, handle: Handle, destroy: Callable[..., None]) -> Handle:
        self.device.live_objects[kind] += 1
        self.callback(self.device.live_objects.subtract, [kind])
        self.callback(destroy, self.device.handle, handle, None)
        return handle

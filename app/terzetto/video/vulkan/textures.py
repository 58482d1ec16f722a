"""Images that the CPU fills."""

from collections.abc import Sequence

from terzetto.core.field import LINE_WORDS, AnyPicture, Picture
from terzetto.video.geometry import Size
from terzetto.video.passes import LINES, PIXELS, PREVIOUS_PIXELS
from terzetto.video.vulkan.binding import Handle, lib, vk
from terzetto.video.vulkan.commands import COPIED_TO, DISCARDED, SAMPLED, transition
from terzetto.video.vulkan.device import Scope
from terzetto.video.vulkan.memory import ImageShape, new_image, upload_buffer, whole_copy

RGBA8 = vk.VK_FORMAT_R8G8B8A8_UNORM
TEXEL_BYTES = {vk.VK_FORMAT_R16_UINT: 2, vk.VK_FORMAT_R32_UINT: 4, RGBA8: 4}
USAGE = vk.VK_IMAGE_USAGE_SAMPLED_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT


class Texture:
    """An image with a staging buffer of its own, which `texels[:] = array` fills.

    This checks the size and, unlike a numpy copy, keeps the GIL, which is slow to regain.
    """

    def __init__(self, scope: Scope, size: Size, format: int = RGBA8) -> None:
        self.image = new_image(scope, ImageShape(size, format, USAGE))
        self.staging = upload_buffer(scope, size.width * size.height * TEXEL_BYTES[format])
        self.texels = self.staging.bytes


def record_upload(
    commands: Handle, textures: Sequence[Texture], unfilled: Sequence[Texture] = ()
) -> None:
    """Record the copies from staging. `unfilled` textures are only made valid to bind."""
    images = [texture.image for texture in (*textures, *unfilled)]
    transition(commands, images, DISCARDED, COPIED_TO)
    for texture in textures:
        image = texture.image
        lib.vkCmdCopyBufferToImage(
            commands, texture.staging.handle, image.handle, COPIED_TO.layout, 1, whole_copy(image)
        )
    transition(commands, images, COPIED_TO, SAMPLED)


class Source:
    """The textures that hold a picture. An RgbPicture fills only PIXELS."""

    def __init__(self, scope: Scope, size: Size, is_rgb: bool) -> None:
        self.size = size
        pixel_format = vk.VK_FORMAT_R32_UINT if is_rgb else vk.VK_FORMAT_R16_UINT
        self._pixels = Texture(scope, size, pixel_format)
        self._previous = Texture(scope, size, vk.VK_FORMAT_R16_UINT)
        self._lines = Texture(scope, Size(LINE_WORDS, size.height), vk.VK_FORMAT_R32_UINT)
        self.images = {
            PIXELS: self._pixels.image,
            PREVIOUS_PIXELS: self._previous.image,
            LINES: self._lines.image,
        }

    def stage(self, picture: AnyPicture) -> None:
        self._pixels.texels[:] = picture.pixels
        if isinstance(picture, Picture):
            self._lines.texels[:] = picture.lines
        if picture.previous is not None:
            self._previous.texels[:] = picture.previous

    def record_upload(self, commands: Handle, has_previous: bool) -> None:
        if has_previous:
            record_upload(commands, [self._pixels, self._lines, self._previous])
        else:
            record_upload(commands, [self._pixels, self._lines], unfilled=[self._previous])

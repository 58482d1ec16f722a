"""Whether our console and a core reach the same picture and sound."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terzetto.bench.report import Row
from terzetto.bench.scenes import Scene
from terzetto.core import Core
from terzetto.storage.files import write_output
from terzetto.storage.screenshots import encode_png
from terzetto.video.reference import palette_pass

NEARBY_FIELDS = 30  # either way: loading times differ, and so does the phase of an animation
SAME_COLOUR = 8  # levels of 255: emulators widen 5 bits to 8 in different ways
FAINTEST_SOUND = 64  # from trough to peak

Rgb = NDArray[np.uint8]


@dataclass
class Observation:
    first_picture: int | None = None  # the first field that is not one flat colour
    first_sound: int | None = None
    rms: float = 0.0
    pictures: dict[int, Rgb] = field(default_factory=dict)  # by distance from the last field


def compare(scene: Scene, library: Path, picture_folder: Path | None) -> Row:
    with scene.on_console() as console, scene.on_core(library) as core:
        ours, theirs = _watch(console, scene), _watch(core, scene)
    pairs = [*product(ours.pictures, [0]), *product([0], theirs.pictures)]
    pairs.sort(key=lambda pair: abs(pair[0] - pair[1]))  # of equal matches, the nearest
    scores = [likeness(ours.pictures[here], theirs.pictures[there]) for here, there in pairs]
    here, there = pairs[int(np.argmax(scores))]
    if picture_folder:
        png = _side_by_side(ours.pictures[here], theirs.pictures[there])
        write_output(picture_folder / f"{scene.disc.stem}.png", png)
    return {
        "scene": scene.name,
        "picture": ours.first_picture,
        "core_picture": theirs.first_picture,
        "sound": ours.first_sound,
        "core_sound": theirs.first_sound,
        "rms": ours.rms,
        "core_rms": theirs.rms,
        "alike_percent": 100 * max(scores),
        "fields_late": here - there,
    }


def likeness(one: Rgb, other: Rgb) -> float:
    """The share of pixels that have the same colour in both."""
    if one.shape != other.shape:
        return 0.0
    differs = np.maximum(one, other) - np.minimum(one, other) > SAME_COLOUR
    return 1 - float((differs[..., 0] | differs[..., 1] | differs[..., 2]).mean())


def _watch(core: Core, scene: Scene) -> Observation:
    seen = Observation()
    energy, samples = 0.0, 0
    for number, controllers in enumerate(scene.pads(NEARBY_FIELDS), 1):
        result = core.run_field(controllers)
        is_near = abs(number - scene.fields) <= NEARBY_FIELDS
        if is_near or seen.first_picture is None:
            rgb = palette_pass(result.picture)
            if is_near:
                seen.pictures[number - scene.fields] = rgb
            if seen.first_picture is None and not _is_flat(rgb):
                seen.first_picture = number
        if number <= scene.fields and result.audio.size:
            sound = result.audio.astype(np.float64)
            energy, samples = energy + float(np.square(sound).sum()), samples + sound.size
            if seen.first_sound is None and np.ptp(sound) > FAINTEST_SOUND:
                seen.first_sound = number
    seen.rms = (energy / max(samples, 1)) ** 0.5
    return seen


def _is_flat(rgb: Rgb) -> bool:
    return rgb.tobytes() == bytes(rgb[0, 0]) * (rgb.size // 3)


def _side_by_side(left: Rgb, right: Rgb) -> bytes:
    sheet = Image.new("RGB", (left.shape[1] + right.shape[1], max(len(left), len(right))))
    sheet.paste(Image.fromarray(left))
    sheet.paste(Image.fromarray(right), (left.shape[1], 0))
    return encode_png(np.asarray(sheet))

"""Check each scene's last picture and its sound against the hashes in a table, or retake them.

Hashes are exact for the disc whose content key the table gives. Another build of it loads a little
sooner or later, so only what the column any_build names is checked there: the picture may come 60
fields early or late, and the sound need only be as loud, within 10%.
"""

import argparse
import hashlib
import logging
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terzetto.bench.report import Table
from terzetto.bench.scenes import REAL_SCENES, Scene, read_table, scenes_in, write_table
from terzetto.disc import open_disc
from terzetto.disc.identity import content_key
from terzetto.errors import TerzettoError
from terzetto.names import printable
from terzetto.storage.files import write_output
from terzetto.storage.screenshots import encode_png
from terzetto.video.reference import palette_pass

log = logging.getLogger(__name__)

NEARBY_FIELDS = 60
LOUDNESS_TOLERANCE = 0.1
HASH_DIGITS = 16
SAME, DIFFERS, UNCHECKED = "same", "differs", "not checked"


@dataclass(frozen=True)
class Outcome:
    """What a scene showed and played, with the hardware's timing."""

    content_key: str
    picture: NDArray[np.uint8]  # the last picture, as RGB
    nearby_hashes: frozenset[str]  # of the pictures within NEARBY_FIELDS of it
    sound: NDArray[np.int16]

    def cells(self) -> dict[str, str]:
        """The hashes and loudness, as cells of the scene's row in a table."""
        return {
            "content_key": self.content_key,
            "picture_hash": _hash(self.picture.tobytes()),
            "sound_hash": _hash(self.sound.astype("<i2").tobytes()),
            "loudness": str(self.loudness()),
        }

    def loudness(self) -> int:
        """The RMS of the samples that are not silent, so that a later start changes little."""
        heard = self.sound[self.sound != 0].astype(np.float64)
        return round(math.sqrt(np.square(heard).mean())) if heard.size else 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="a folder of discs, named as in the table")
    add(
        "--scenes",
        type=Path,
        default=REAL_SCENES,
        metavar="TSV",
        help="the table of scenes and hashes (default: the built-in one)",
    )
    add(
        "--retake",
        type=Path,
        metavar="TSV",
        help="write a new table to TSV, with these discs' hashes",
    )
    add("--pictures", type=Path, metavar="FOLDER", help="save each scene's last picture")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    scenes = scenes_in(arguments.folder, 1, arguments.scenes)
    results, failures, retaken = [], [], {}
    for scene in scenes:
        log.info("%s", printable(scene.name))
        try:
            outcome = play(scene)
        except TerzettoError as error:
            failures.append({"scene": scene.name, "cause": str(error)})
            continue
        results.append({"scene": scene.name, **check(scene.row, outcome)})
        retaken[tuple(scene.row.items())] = outcome.cells()
        if arguments.pictures:
            write_output(arguments.pictures / f"{scene.disc.stem}.png", encode_png(outcome.picture))
    if results:
        yield Table("Picture and sound beside the table's hashes", results)
    if failures:
        yield Table("Failed", failures)
        raise TerzettoError(f"{len(failures)} of {len(scenes)} scenes could not be played.")
    if arguments.retake:
        rows = read_table(arguments.scenes)
        write_table(arguments.retake, [row | retaken.get(tuple(row.items()), {}) for row in rows])
    elif wrong := sum(DIFFERS in (row["picture"], row["sound"]) for row in results):
        raise TerzettoError(f"The picture or sound differs in {wrong} of {len(scenes)} scenes.")


def play(scene: Scene) -> Outcome:
    with open_disc(scene.disc) as disc:
        key = content_key(disc)
    nearby, pieces = set(), []
    with scene.on_console(instant_cels=False) as console:
        for number, controllers in enumerate(scene.pads(NEARBY_FIELDS), 1):
            field = console.run_field(controllers)
            if number <= scene.fields:
                pieces.append(field.audio.copy())
            if number >= scene.fields - NEARBY_FIELDS:
                nearby.add(_hash(palette_pass(field.picture).tobytes()))
            if number == scene.fields:
                picture = palette_pass(field.picture)
        if console.trouble:
            raise TerzettoError(console.trouble)
    return Outcome(key, picture, frozenset(nearby), np.concatenate(pieces))


def check(row: Mapping[str, str], outcome: Outcome) -> dict[str, str]:
    """Which build the disc is, and SAME, DIFFERS or UNCHECKED for its picture and its sound."""
    found = outcome.cells()
    wanted = {column: row.get(column, "").lower() for column in (*found, "any_build")}
    is_same_build = wanted["content_key"] == found["content_key"]
    if is_same_build:
        picture = wanted["picture_hash"] == found["picture_hash"]
        sound = wanted["sound_hash"] == found["sound_hash"]
    else:
        picture = wanted["picture_hash"] in outcome.nearby_hashes
        sound = math.isclose(_loudness(row), outcome.loudness(), rel_tol=LOUDNESS_TOLERANCE)
    verdicts = {"build": "the table's" if is_same_build else "another"}
    for part, is_same in (("picture", picture), ("sound", sound)):
        is_known = wanted[f"{part}_hash"] and (is_same_build or part in wanted["any_build"])
        verdicts[part] = (SAME if is_same else DIFFERS) if is_known else UNCHECKED
    return verdicts


def _loudness(row: Mapping[str, str]) -> int:
    try:
        return int(row.get("loudness") or 0)
    except ValueError:
        raise TerzettoError(f"Scene {row['name']}: loudness is not a whole number.") from None


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:HASH_DIGITS]

"""Describe a disc image, and check all of it with --verify."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from terzetto.boot.plan import TAG_OS, kernel_version
from terzetto.cli.progress import progress_line
from terzetto.disc import open_disc
from terzetto.disc.identity import content_key
from terzetto.disc.image import Image
from terzetto.disc.verify import verify
from terzetto.disc.volume import find_label, read_rom_tags
from terzetto.names import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("disc", type=Path, metavar="DISC", help="a disc image")
    parser.add_argument("--json", action="store_true", help="print the description as JSON")
    parser.add_argument(
        "--verify",
        action="store_true",
        help="check the whole image for damage, and print the SHA-1 of its data",
    )


def run(arguments: argparse.Namespace) -> int:
    with progress_line("Unpacking") as report:
        disc = open_disc(arguments.disc, report)
    with disc:
        facts = _describe(disc)
        if arguments.verify:
            with progress_line("Verifying") as report:
                facts["sha1"] = verify(disc, report)
    print(json.dumps(facts, indent=2) if arguments.json else _as_text(facts))
    return 0


def _describe(disc: Image) -> dict[str, Any]:
    facts: dict[str, Any] = {"file": str(disc.path), "format": disc.contents.format}
    if not disc.tracks[0].is_audio:
        label = find_label(disc)
        facts["volume_name"] = label.name
        facts["volume_id"] = label.volume_id
        facts["volume_sectors"] = label.block_count
        facts["bootable"] = TAG_OS in read_rom_tags(disc)
        if version := kernel_version(disc):
            facts["kernel_version"] = version
    facts["sectors"] = disc.sector_count
    facts["tracks"] = [asdict(track) for track in disc.tracks]
    facts["content_key"] = content_key(disc)
    return facts


def _as_text(facts: dict[str, Any]) -> str:
    rows = []
    for name, value in facts.items():
        if name == "tracks":
            rows += [(f"track {track['number']}", _track_text(track)) for track in value]
        else:
            rows.append((name.replace("_", " "), _value_text(value)))
    return "\n".join(f"{name:16}{text}" for name, text in rows)


def _track_text(track: dict[str, Any]) -> str:
    kind = "audio" if track["is_audio"] else "data"
    return f"{kind}, {track['length']} sectors from {track['start']}"


def _value_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return printable(str(value))

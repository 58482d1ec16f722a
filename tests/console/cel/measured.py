"""Draws the cels that were timed on a console. To print how far out each kind is:

python -m tests.console.cel.measured
"""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from terzetto.console.cel import flags as f
from terzetto.console.cel.source import LITERAL, REPEAT, TRANSPARENT
from terzetto.console.clock import MICROSECOND
from tests.support.cels import HD_ONE, ONE, PLUT, SOURCE, USUAL, Easel, ccb, preamble

FLAGS = {
    "SKIP": f.SKIP,
    "LDPLUT": f.LOAD_PLUT,
    "ACSC": f.CLIP_CEL,
    "ALSC": f.CLIP_ROWS,
    "LCE": 1 << 15,
    "ACE": f.BOTH_ENGINES,
    "MARIA": f.NO_REGION_FILL,
}
PACKETS = {"literal": LITERAL, "repeat": REPEAT, "skip": TRANSPARENT}

# The OS's share of a measurement, in microseconds. Cases F1 to F61 show it: they draw one cel at
# three heights, and at every millisecond of the field.
FIELD, CALL = 16683, 120
INTERRUPTIONS = ((1690, 640), (FIELD - 300, 144))  # when and how long: controllers, vertical blank


def cases():
    lines = Path(__file__).with_name("fz10_times.csv").read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def engine_time(case):
    """The measured microseconds, less the OS's share."""
    start, measured = 1000 * int(case["start_ms"]), int(case["microseconds"])
    interrupted = sum(
        length * ((start + measured - when) // FIELD - (start - when) // FIELD)
        for when, length in INTERRUPTIONS
    )
    return measured - CALL - interrupted


def _packed_row(packet, length, width, depth):
    texels = {LITERAL: length, REPEAT: 1, TRANSPARENT: 0}[packet]
    bits = (f"{packet:02b}{length - 1:06b}" + "1" * depth * texels) * (width // length) + "00"
    head = 16 if depth >= 8 else 8
    size = max(2, -(-(head + len(bits)) // 32))
    return int(f"{size - 2:0{head}b}{bits}".ljust(32 * size, "0"), 2).to_bytes(4 * size)


def _opaque_texels(texture, width, height):
    rows, columns = np.indices((height, width))
    style, _, amount = texture.rpartition(" ")
    if style == "random":
        return np.random.default_rng(0).integers(100, size=rows.shape) >= int(amount)
    opaque, clear = map(int, (amount or "1:0").split(":"))
    return (rows if style == "rows" else columns) % (opaque + clear) < opaque


def _unpacked_image(texture, width, height, depth):
    bits = _opaque_texels(texture, width, height).repeat(depth, axis=1)
    padding = max(-width * depth % 32, 64 - width * depth)
    return np.packbits(np.pad(bits, ((0, 0), (0, padding)))).tobytes()


def lay_out(easel, case):
    """Put the case's texture in memory. Returns its cel."""
    width, height, depth = (int(case[name]) for name in ("width", "height", "depth"))
    flags = USUAL & ~f.LOAD_PLUT | sum(FLAGS[name] for name in case["flags"].split())
    style, _, length = case["texture"].partition(" ")
    if style in PACKETS:
        flags |= f.PACKED
        image = _packed_row(PACKETS[style], int(length), width, depth) * height
    else:
        image = _unpacked_image(case["texture"], width, height, depth)
    easel.ram[SOURCE // 4 :][: len(image) // 4] = np.frombuffer(image, ">u4")
    easel.put_halves(PLUT, [0] + [0x7FFF] * 31)

    def pair(x, y, one):
        return tuple(round(float(case[name]) * ONE) * one // ONE for name in (x, y))

    return ccb(
        preamble(width, height, depth),
        flags,
        xy=pair("x", "y", ONE),
        hd=pair("hdx", "hdy", HD_ONE),
        vd=pair("vdx", "vdy", ONE),
        hdd=(int(case["hddx"]), int(case["hddy"])),
        pixc=int(case["pixc"], 16) * 0x1_0001,
    )


def errors_by_kind(easel):
    """How far out each case is, as a fraction of the console's time."""
    errors = defaultdict(list)
    for case in cases():
        time = easel.draw(*[lay_out(easel, case)] * int(case["count"])) / MICROSECOND
        kind = case["kind"] + (", both engines" if "ACE" in case["flags"] else "")
        errors[kind].append(abs(time / engine_time(case) - 1))
    return errors


if __name__ == "__main__":
    kinds = errors_by_kind(Easel())
    print(f"{'Kind':30}{'Cases':>6}{'Mean':>7}{'Worst':>7}")
    for kind, errors in [*sorted(kinds.items()), ("all", np.concatenate([*kinds.values()]))]:
        print(f"{kind:30}{len(errors):6}{mean(errors):7.1%}{max(errors):7.1%}")

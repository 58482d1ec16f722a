"""The table in which every suite reports its results, as text or as JSON."""

import json
import os
import platform
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import distributions
from pathlib import Path

from terzetto.names import printable

Cell = str | int | float | None
Row = Mapping[str, Cell]


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Row]  # their keys head the columns, and name the unit: "mean_ms"
    summary: Row = field(default_factory=dict)


def as_text(table: Table) -> str:
    """
    >>> print(as_text(Table("Sums", [{"sum": "1+1", "ms": 0.5}, {"sum": "2+22"}], {"best": "1+1"})))
    Sums
    sum      ms
    1+1   0.500
    2+22      -
    best: 1+1
    """
    keys = dict.fromkeys(key for row in table.rows for key in row)
    columns = [_column(key, [row.get(key) for row in table.rows]) for key in keys]
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    summary = [f"{_heading(key)}: {_shown(value)}" for key, value in table.summary.items()]
    return "\n".join([table.title, *lines, *summary])


def as_json(results: Mapping[str, Sequence[Table]]) -> str:
    suites = {name: [asdict(table) for table in tables] for name, tables in results.items()}
    return json.dumps({"hardware": hardware(), "suites": suites}, indent=2) + "\n"


def hardware() -> Row:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        if match := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            processor = match[1]
    return {
        "processor": processor,
        "threads": os.cpu_count(),
        "system": platform.platform(),
        "python": platform.python_version(),
        "terzetto": next((each.version for each in distributions(name="terzetto")), None),
    }


def _column(key: str, cells: list[Cell]) -> list[str]:
    texts = [_heading(key), *map(_shown, cells)]
    align = str.ljust if any(isinstance(cell, str) for cell in cells) else str.rjust
    return [align(text, max(map(len, texts))) for text in texts]


def _heading(key: str) -> str:
    return key.replace("_", " ")


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.{3 if abs(cell) < 10 else 1}f}"
    return "-" if cell is None else printable(str(cell))

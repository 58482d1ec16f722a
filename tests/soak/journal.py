"""What the app's process tells the soak: a line of JSON for each event, which survives a crash."""

import json
import time
from pathlib import Path


class Journal:
    def __init__(self, folder):
        self._path = Path(folder, "journal")

    def note(self, kind, **details):
        with self._path.open("a") as file:
            print(json.dumps({"kind": kind, "at": time.time(), **details}), file=file)

    def read(self, kind):
        lines = self._path.read_text().splitlines() if self._path.exists() else []
        return [event for event in map(json.loads, lines) if event["kind"] == kind]

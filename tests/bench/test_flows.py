import json
import subprocess
import sys

from tests.support.displays import x11  # noqa: F401


def test_every_flow_runs_to_its_end(tmp_path, x11):  # noqa: F811
    report = tmp_path / "out.json"
    command = [sys.executable, "-m", "terzetto", "bench", "flows", "--runs=1", "--json", report]

    subprocess.run(command, env=x11.environment, check=True)

    [table] = json.loads(report.read_text())["suites"]["flows"]
    verbs = [row["flow"].split()[0].rstrip(",") for row in table["rows"]]
    assert verbs == ["start", "open", "save", "load", "rewind", "switch", "close"]

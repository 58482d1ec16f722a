"""Runs `terzetto` with these arguments, then prints its seconds, CPU seconds and peak memory.

A child's peak starts at its parent's size, so this small process in between does the measuring.
"""

import os
import subprocess
import sys
import time

from terzetto.children import child_command

if sys.platform != "win32" and __name__ == "__main__":
    start = time.perf_counter()
    child = subprocess.Popen(child_command("terzetto", *sys.argv[1:]))
    _, status, usage = os.wait4(child.pid, 0)
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
    sys.exit(status != 0)

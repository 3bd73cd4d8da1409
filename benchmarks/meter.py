"""Runs a command, and writes its CPU seconds and peak megabytes to a file.

Linux starts a child's peak at its parent's, so the process that holds the sandbox cannot ask for itself.
"""

import resource
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    code = subprocess.call(sys.argv[2:])
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    Path(sys.argv[1]).write_text(f"{usage.ru_utime + usage.ru_stime} {megabytes}")
    sys.exit(code)

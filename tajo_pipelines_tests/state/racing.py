"""Real processes that start one piece of work at the same instant."""

import json
import subprocess
import sys
from pathlib import Path

# The racers are forked from a fresh interpreter: one import serves all, and none inherits the test's threads.
_STARTER = """
import importlib, json, multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor

module, name, count, arguments = json.loads(sys.argv[1])
context = multiprocessing.get_context("fork")
work, barrier = getattr(importlib.import_module(module), name), context.Barrier(count, timeout=300)

def racer(number):
    return work(number, barrier.wait, *arguments)

with ProcessPoolExecutor(count, mp_context=context) as pool:
    print(json.dumps(list(pool.map(racer, range(count)))))
"""


def race(count, work, *arguments):
    """What `work(number, wait_for_all, *arguments)` returned in each process."""
    order = json.dumps([work.__module__, work.__name__, count, arguments])
    root = Path(__file__).parents[2]
    ended = subprocess.run([sys.executable, "-c", _STARTER, order], cwd=root, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)

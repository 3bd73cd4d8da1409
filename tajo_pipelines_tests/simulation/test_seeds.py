import os
import subprocess
import sys
from collections import Counter

import pytest

from . import rig as rigging
from .story import play

_SEEDS, _CHUNK = 200, 25


@pytest.fixture(scope="module")
def rig():
    with rigging.rig() as shared:
        yield shared


@pytest.mark.parametrize("first", range(0, _SEEDS, _CHUNK))
def test_the_promises_hold_under_faults_and_brevo_converges(rig, first):
    tally = Counter()
    for seed in range(first, first + _CHUNK):
        story, failure = play(rig, seed)
        if failure:
            replay = f"python -m tajo_pipelines_tests.simulation --seeds {seed}"
            raise AssertionError(f"{failure}\nReplay it: {replay}\n{story.trace}") from failure
        tally += story.tally
    assert all(tally[what] for what in ("Crash", "replaced", "writes")), "these seeds tested too little"


@pytest.mark.slow
def test_a_seed_replays_exactly_in_another_process_whatever_ran_before_it(rig):
    play(rig, 0)
    story, _ = play(rig, 3)
    replay = subprocess.run(
        [sys.executable, "-m", __package__, "--seeds", "3"],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert story.tally["writes"]
    assert replay.stdout.startswith(f"{story.trace}\n")

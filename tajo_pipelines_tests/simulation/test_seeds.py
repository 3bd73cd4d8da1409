import os
import subprocess
import sys
from collections import Counter

import pytest

from ..marks import long
from . import stoppages
from .commerce_story import CommerceStory
from .lists_story import ListsStory
from .priority_story import PriorityStory
from .rewrite_story import RewriteStory
from .story import play

_MOST_TRIES = 25


@pytest.mark.parametrize("seeds", [range(15), long(range(15, 45)), long(range(45, 75))], ids=str)
def test_the_promises_hold_under_faults_and_brevo_converges(rig, seeds):
    tally = Counter()
    for seed in seeds:
        story, failure = play(rig, seed)
        if failure:
            replay = f"python -m tajo_pipelines_tests.simulation --seeds {seed}"
            raise AssertionError(f"{failure}\nReplay it: {replay}\n{story.trace}") from failure
        tally += story.tally
    troubles = ["Crash", "replaced", "writes", "automatic pause", "opt-outs of a stopped sync"]
    unmet = [what for what in (*troubles, "writes after a webhook") if not tally[what]]
    assert unmet == [], "these seeds tested too little"


@pytest.mark.long
def test_the_promises_hold_while_the_rule_is_a_draft(rig, monkeypatch):
    """A range of seeds can miss a draft by chance."""
    monkeypatch.setattr(stoppages, "NAMES", ("draft",))
    for seed in range(_MOST_TRIES):
        story, failure = play(rig, seed)
        assert not failure, f"{failure}\n{story.trace}"
        if story.tally["draft"] and story.tally["opt-outs of a stopped sync"]:
            return
    pytest.fail("No seed delivered an opt-out under a draft.")


@pytest.mark.long_cases
@pytest.mark.parametrize(
    ("rare_play", "met"),
    [
        ("erasure", "erasures"),
        ("retry", "records retried"),
        ("restore", "restores"),
        ("adoption", "adoptions"),
        ("adoption", "brought back"),
        ("lost list", "brought back"),
    ],
)
def test_each_rare_play_does_its_work_and_keeps_the_promises(rig, only_play, rare_play, met):
    only_play(rare_play)
    for seed in range(_MOST_TRIES):
        story, failure = play(rig, seed)
        assert not failure, f"{failure}\n{story.trace}"
        if story.tally[met]:
            return
    pytest.fail(f"No seed got as far as: {met}")


@pytest.mark.parametrize("seeds", [range(6), long(range(6, 12))], ids=str)
@pytest.mark.parametrize(
    ("flag", "kind", "met"),
    [
        ("--lists", ListsStory, ("remove_from_list", "add_to_list", "imports")),
        long("--commerce", CommerceStory, ("order_paid", "order_delivered", "checkout_recovered")),
        long("--rewrite", RewriteStory, ("updating imports", "recreated and blocked")),
    ],
    ids=["lists", "commerce", "rewrite"],
)
def test_each_further_story_ends_as_its_model_says(rig, flag, kind, met, seeds):
    tally = Counter()
    for seed in seeds:
        story, failure = play(rig, seed, kind)
        if failure:
            raise AssertionError(
                f"{failure}\nReplay it with {flag} --seeds {seed}\n{story.trace}"
            ) from failure
        tally += story.tally
    assert all(tally[what] for what in (*met, "Crash"))


@pytest.mark.long
@pytest.mark.parametrize("seed", [1302, 1304, 1406, 1505, 1507, 1586, 1713, 1818, 1866, 1955, 2279, 2592])
def test_a_seed_that_once_found_a_fault_passes(rig, seed):
    story, failure = play(rig, seed)
    assert not failure, f"{failure}\n{story.trace}"


@pytest.mark.parametrize("seeds", [range(4), long(range(4, 12))], ids=str)
def test_new_changes_never_wait_for_bulk_work(rig, seeds):
    for seed in seeds:
        story, failure = play(rig, seed, PriorityStory)
        assert not failure, f"{failure}\nReplay it with --priority --seeds {seed}\n{story.trace}"


@pytest.mark.slow
@pytest.mark.long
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

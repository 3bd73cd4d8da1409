"""Repeats a scenario for each tool, every time with a fresh sandbox in a fresh process."""

import gc
from concurrent.futures import ProcessPoolExecutor

from benchmarks.evidence import Figures
from benchmarks.rig import Rig
from benchmarks.scenarios import Scenario
from benchmarks.tools import TOOLS


def measure(scenario: Scenario, size: int, repeats: int) -> dict[str, list[Figures]]:
    """The tools take turns, except where they mostly wait on the servers: then they run side by side."""
    runs: dict[str, list[Figures]] = {tool: [] for tool in scenario.tools}
    with ProcessPoolExecutor(2 if scenario.mostly_waits else 1, max_tasks_per_child=1) as pool:
        for _ in range(repeats):
            for tool, future in [(tool, pool.submit(_trial, scenario, tool, size)) for tool in runs]:
                runs[tool].append(future.result())
    return runs


def _trial(scenario: Scenario, tool: str, size: int) -> Figures:
    # Collecting a large shop would stall the sandbox, and the tool would be charged for it.
    gc.disable()
    with Rig.serving() as rig:
        return scenario.trial(rig, TOOLS[tool], scenario.job, size)

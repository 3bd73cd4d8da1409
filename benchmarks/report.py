"""One scenario's medians, ratios and verdicts, as text."""

from collections.abc import Mapping, Sequence
from statistics import median

from benchmarks.evidence import Figures
from benchmarks.scenarios import Scenario
from benchmarks.trials import WRONG


def show(scenario: Scenario, runs: Mapping[str, Sequence[Figures]], *, is_quick: bool) -> list[str]:
    """Returns what was missed."""
    medians = {
        tool: {name: median(run[name] for run in each) for name in each[0]} for tool, each in runs.items()
    }
    _row("", *runs, *(["Tajo / dlt"] if "dlt" in runs else []))
    for name in {name: None for figures in medians.values() for name in figures}:
        ours, theirs = medians["Tajo"].get(name), medians.get("dlt", {}).get(name)
        ratio = [f"{ours / theirs:.2f}"] if ours is not None and theirs else []
        _row(name, *(_spread([run[name] for run in each if name in run]) for each in runs.values()), *ratio)

    missed = []
    # One wrong record in any run spoils the comparison, whatever the median says.
    for tool, each in runs.items():
        if any(run.get(WRONG) for run in each):
            print(f"  MISSED  {tool} left Brevo wrong")
            missed.append(f"{scenario.name}: {tool} left Brevo wrong")
    for target in scenario.targets:
        if is_quick and target.needs_full_size:
            print(f"  -       {target}: judged at full size only")
            continue
        is_met = target.is_met(medians)
        print(f"  {'met   ' if is_met else 'MISSED'}  {target}: {_number(target.value(medians))}")
        if not is_met:
            missed.append(f"{scenario.name}: {target}")
    return missed


def _row(name: str, *cells: str) -> None:
    print(f"  {name:48}" + "".join(f"{cell:>26}" for cell in cells))


def _spread(values: Sequence[float]) -> str:
    if not values:
        return "-"
    low, middle, high = (_number(pick(values)) for pick in (min, median, max))
    return middle if low == high else f"{middle} ({low}-{high})"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

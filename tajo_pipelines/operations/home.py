"""Where SQLite state is: beside tajo.yaml, unless an earlier version left it in the current folder."""

from dataclasses import replace
from pathlib import Path

from tajo_pipelines.errors import BadInput
from tajo_pipelines.kinds.registry import rule_types
from tajo_pipelines.rules.environment import HOME_FOLDER, STATE_FILE, Environment
from tajo_pipelines.rules.file import read_rules
from tajo_pipelines.state.peek import published_in


def with_home(environment: Environment) -> Environment:
    """The environment, with TAJO_HOME set to ./.tajo if that holds this project's state."""
    here = Path(HOME_FOLDER).absolute()
    if environment.variables.get("TAJO_HOME") or here.resolve() == environment.home.resolve():
        return environment
    if not _holds_state(here, environment, is_only=not (environment.home / STATE_FILE).exists()):
        return environment
    warnings = []
    if _holds_state(environment.home, environment):
        warnings.append(
            f"Both {here} and {environment.home} hold state for {environment.config.name}. "
            "The first is in use, "
            "because it is in the current folder. Keep the right one beside that file, "
            "and move the other away."
        )
    return replace(
        environment, variables={**environment.variables, "TAJO_HOME": str(here)}, warnings=tuple(warnings)
    )


def warnings(environment: Environment) -> list[str]:
    """What a person should know about state that is not the one in use."""
    if environment.state_url.startswith("sqlite"):
        return list(environment.warnings)
    left_behind = (
        f"State is kept in PostgreSQL, and {environment.home / STATE_FILE} is being left behind. To bring it "
        "along, unset the database variable and run `tajo state copy --to URL --move`. "
        "If you have, move it away."
    )
    return [left_behind] if _holds_state(environment.home, environment) else []


def _holds_state(home: Path, environment: Environment, *, is_only: bool = False) -> bool:
    """True if one of the file's syncs is published there, under the same name and for the same shop.

    If there is no other state, a mistake in the file or a misspelt name does not rule this one out.
    """
    if not (published := published_in(home / STATE_FILE)):
        return False
    try:
        rules = read_rules(environment.config, rule_types())
    except BadInput:
        # Opt-outs go on while the file has a mistake, so they must still find their state.
        return is_only
    return any(
        (terms["kind"], terms["shop"]) == (rule.kind, rules.shops[rule.shop].domain)
        for name, rule in rules.syncs.items()
        for published_name, terms in published.items()
        if is_only or published_name == name
    )

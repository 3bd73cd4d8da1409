import pytest

from . import commands
from . import rig as rigging


@pytest.fixture(scope="package")
def rig():
    with rigging.rig() as shared:
        yield shared


@pytest.fixture
def only_play(monkeypatch):
    """Make every seed play these of the rare plays, and no others."""
    return lambda *names: monkeypatch.setattr(commands, "ODDS", {n: n in names for n in commands.ODDS})

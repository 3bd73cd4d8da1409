from typing import TYPE_CHECKING

from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project
from tajo_pipelines.cli.output import warn
from tajo_pipelines.cli.run_summary import conclude
from tajo_pipelines.errors import TajoError

if TYPE_CHECKING:
    from tajo_pipelines.defs.runs.launch import Ending
    from tajo_pipelines.engine.sync import Sync
    from tajo_pipelines.project import Project


def command(name: SyncName, as_json: AsJson = False) -> None:
    """Run a sync once, as its schedule would. A stopped sync delivers only its opt-outs, and exits 1."""
    from tajo_pipelines.health import state_outage
    from tajo_pipelines.runs import second_file

    with open_project(or_last_valid=True, any_file=True) as project:
        try:
            if project.host.mistake and name not in project.with_missing():
                raise project.host.mistake
            sync = project.watched(name)
            second_file.require_own([sync])
            project.save_settings()
            # Cron may name only the syncs in the file, and then nothing else would look after these.
            for other in project.missing().values():
                if other.name != name:
                    warn(str(_tick(project, other)[1]))
            run, error = _tick(project, sync)
        finally:
            if not project.host.db.is_absent:
                state_outage.watch(project.host)
        conclude((run, sync.host.mistake or error), as_json=as_json)


def _tick(project: "Project", sync: "Sync") -> "Ending":
    from tajo_pipelines.defs.runs import launch
    from tajo_pipelines.webhooks import queue_runs

    try:
        queue_runs.erase_redacted(sync, project.with_missing().values(), liveness(project))
    except TajoError as unfinished:
        warn(str(unfinished))
    return launch.tick(sync)

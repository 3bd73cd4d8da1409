from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project
from tajo_pipelines.cli.output import warn
from tajo_pipelines.cli.run_summary import conclude
from tajo_pipelines.errors import TajoError


def command(name: SyncName, as_json: AsJson = False) -> None:
    """Run a sync once, as its schedule would. A stopped sync delivers only its opt-outs, and exits 1."""
    with open_project(or_last_valid=True) as project:
        mistake = project.host.mistake
        if mistake and name not in project.syncs:
            raise mistake
        sync = project.sync(name)
        from tajo_pipelines.operations import running, second_file, webhook_runs

        second_file.require_own([sync])
        project.save_settings()
        try:
            webhook_runs.erase_redacted(sync, project.syncs.values(), liveness(project))
        except TajoError as unfinished:
            warn(str(unfinished))
        if (ending := running.refuse_if_stopped(sync, liveness(project))) is None:
            from tajo_pipelines.defs import launch

            ending = launch.tick(sync)
        conclude((ending[0], mistake or ending[1]), as_json=as_json)

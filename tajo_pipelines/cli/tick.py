from uuid import uuid4

from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project
from tajo_pipelines.cli.run_summary import conclude, show_opt_outs
from tajo_pipelines.errors import BadInput


def command(name: SyncName, as_json: AsJson = False) -> None:
    """Do what the schedule does, now. A sync that has stopped still delivers its opt-outs, and exits 1."""
    try:
        with open_project() as project:
            sync = project.sync(name)
            project.save_settings()
            from tajo_pipelines.defs import launch

            conclude(launch.tick(sync), as_json=as_json)
    except BadInput as error:
        if error.code == "bad_rules":
            _deliver_opt_outs(name, is_quiet=as_json)
        raise


def _deliver_opt_outs(name: str, *, is_quiet: bool) -> None:
    """With a mistake in tajo.yaml, the opt-out lane runs from what state kept of the last valid one."""
    from tajo_pipelines.operations import opt_outs
    from tajo_pipelines.project import Project
    from tajo_pipelines.state.runs import Report

    with Project.without_rules() as project:
        if not project.has_state:
            return
        done = opt_outs.run_pass(project.host, name, f"tick-{uuid4()}", liveness(project), is_stopped=True)
    if done and not is_quiet:
        done.add_to(report := Report())
        show_opt_outs(name, report)

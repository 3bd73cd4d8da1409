from tajo_pipelines.cli.endings import conclude
from tajo_pipelines.cli.options import AsJson, SyncName, open_project


def command(name: SyncName, as_json: AsJson = False) -> None:
    """Do what the schedule does, now."""
    with open_project() as project:
        sync = project.sync(name)
        from tajo_pipelines.defs import launch

        conclude(launch.tick(sync), as_json=as_json)

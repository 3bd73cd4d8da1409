import os
from typing import Annotated

import typer

from tajo_pipelines.cli import serving
from tajo_pipelines.cli.options import open_project
from tajo_pipelines.cli.output import say


def command(
    host: Annotated[str, typer.Option(help="Where to listen. The UI has no login.")] = serving.LOOPBACK,
    port: serving.Port = 3000,
) -> None:
    """Run the Dagster UI and daemon: the schedules, sweeps and sensors."""
    with open_project() as project, project.host.db.read():
        environment = project.host.environment
    serving.require_free(host, port, "--port")
    say(f"Starting Dagster at http://{host}:{port}. Ctrl-C stops it.", "bold")
    serving.run_dagster(environment, dict(os.environ), ["--host", host, "--port", str(port)])

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli import serving
from tajo_pipelines.cli.options import open_project
from tajo_pipelines.cli.output import say, warn

if TYPE_CHECKING:
    from tajo_pipelines.engine.sync import Sync
    from tajo_pipelines.project import Project


def command(
    host: Annotated[
        str, typer.Option(help="Where to listen. Put an HTTPS proxy in front.")
    ] = serving.LOOPBACK,
    port: Annotated[int, typer.Option(min=1, max=65_535, help="The port to listen on.")] = 8800,
) -> None:
    """Take Shopify's webhooks, so that changes reach Brevo in seconds. Run it beside `tajo up`."""
    import uvicorn

    from tajo_pipelines.shopify.webhooks import app_configuration
    from tajo_pipelines.webhooks.listener import PATH, Listener, senders

    with open_project(or_last_valid=True) as project:
        syncs = [
            *filter(partial(_can_be_heard, project), project.missing().values()),
            *project.syncs.values(),
        ]
        shops = senders(syncs)
        serving.require_free(host, port, "--port")
        project.save_settings()
        for domain in sorted({sync.shop.domain for sync in syncs} - {shop.domain for shop in shops}):
            warn(f"{domain} has no `webhook_secret_env`, so its webhooks are refused.")
        topics = {name: topic for sync in syncs for name, topic in sync.kind.about.webhook_topics.items()}
        say("# Put this in your app's shopify.app.toml with your own address, and release the app.")
        typer.echo(app_configuration(topics, f"https://YOUR-HOST{PATH}"))
        say(f"# Listening at http://{host}:{port}{PATH}. Ctrl-C stops it.", "bold")
        with serving.until_stopped():
            uvicorn.run(Listener(project.host, shops).app, host=host, port=port, log_level="warning")


def _can_be_heard(project: "Project", missing: "Sync") -> bool:
    """Whether to take webhooks for the opt-out lane of a sync that tajo.yaml lacks.

    Its shop may have gone with it: the shop's name may now mean another one, or its secret may be unset.
    """
    if not missing.kind.about.has_opt_outs:
        return False
    if namesake := next((s for s in project.syncs.values() if s.rule.shop == missing.rule.shop), None):
        return namesake.shop.domain == missing.shop.domain
    variable = missing.shop.webhook_secret_env or missing.shop.client_secret_env
    return variable in project.host.environment.variables

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import pytest

from tajo_pipelines.cli.setup import demo

from ..live import BIN, wait_for
from ..postgres import free_port


@pytest.mark.slow
@pytest.mark.long
def test_the_demo_syncs_the_sample_shop_and_leaves_the_users_project_alone(live):
    with live.spawn("demo", "--no-ui") as demo:
        said = demo.stdout.read()

    assert demo.returncode == 0
    assert re.search(r"now holds 118 contacts \(13 blocked from email\) and 76 orders", said)
    assert "The new order sent order_paid and order_fulfilled." in said
    assert "Warning" not in said
    assert live.sandbox.log == []
    assert not (live.folder / ".tajo").exists()


@pytest.mark.slow
@pytest.mark.long
def test_ctrl_c_during_a_run_ends_the_demo_quietly(live):
    with live.spawn("demo", "--no-ui") as demo:
        assert "Syncing" in demo.stdout.readline()
        time.sleep(8)
        demo.send_signal(signal.SIGINT)
        said = demo.stdout.read()

    assert (demo.returncode, "The demo has stopped" in said) == (0, True)
    assert not re.search("Aborted|Error|Traceback", said)


@pytest.mark.slow
@pytest.mark.long
def test_ctrl_c_in_a_terminal_ends_the_ui_quietly(live):
    port = free_port()

    def is_serving():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/server_info").is_success

    with live.spawn("up", "--port", str(port), start_new_session=True) as up:
        try:
            wait_for(is_serving)
        finally:
            # A terminal sends it to every process of the group.
            os.killpg(up.pid, signal.SIGINT)
        said = up.stdout.read()

    assert up.returncode == 0
    assert not re.search("Aborted|Error|Traceback", said)


@pytest.mark.parametrize("command", [["up", "--port"], ["demo", "--port"], ["sandbox", "--shopify-port"]])
def test_a_port_in_use_is_refused_at_once(live, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ending = live.tajo(*command, taken.getsockname()[1])

    assert (ending.code, command[1] in ending.err) == (2, True)


def test_help_imports_neither_dagster_nor_pandas():
    program = "from tajo_pipelines.cli.app import main; main(['--help'])"

    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program], capture_output=True, text=True
    )

    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "backfill" in shown.stdout
    assert "typer" in imported
    assert not imported & {"dagster", "pandas", "sqlalchemy"}


@pytest.mark.long
@pytest.mark.slow
def test_dagster_loads_the_demos_project_with_its_model(live):
    environment = demo._write_project(live.folder, live.shop, live.account, live.urls)

    command = [BIN / "dagster", "asset", "list", "--module-name", "demo_model"]
    listed = subprocess.check_output(command, cwd=live.folder, env=live.environ, text=True)

    assert {"marts/churn_scores", "acme_contacts/inputs/churn"} < set(listed.split()), listed
    assert "demo_model" in environment.config.with_name("workspace.yaml").read_text()

"""Webserver, daemon and code server as separate processes on PostgreSQL, each with a home of its own.

SHOPS=40 runs it at full size, on the real quarter-hour schedule.
"""

import os
import shutil
import tempfile
import threading
from importlib import resources
from pathlib import Path

import pytest
import yaml

from tajo_pipelines.state.sync import runs

from ..live import BIN, LiveWorld, wait_for
from ..postgres import free_port
from ..world import CONTACTS, ORDERS
from .stack import Stack

SHOPS = int(os.environ.get("SHOPS", 3))
IS_FULL_SIZE = SHOPS > 10
PATIENCE = 2_400 if IS_FULL_SIZE else 300


def add_shops(world):
    """The first has a dead token, and the second lacks a variable."""
    (shop,), (account,) = world.rules["shops"].values(), world.rules["brevo_accounts"].values()
    templates, pairs = world.rules["syncs"], {}
    world.rules = {"shops": {}, "brevo_accounts": {}, "syncs": {}}
    for name in (f"shop{n}" for n in range(SHOPS)):
        domain, token, key = f"{name}.myshopify.com", f"TOKEN_{name.upper()}", f"KEY_{name.upper()}"
        pairs[name] = world.sandbox.add_shop(domain, token.lower()), world.sandbox.add_account(key.lower())
        pairs[name][0].seed(customers=6, days=2, plain=True)
        world.variables |= {token: token.lower(), key: key.lower()}
        world.rules["shops"][name] = shop | {"domain": domain, "access_token_env": token}
        world.rules["brevo_accounts"][name] = account | {"api_key_env": key, "timeout_seconds": 20}
        quick = {
            "interval_minutes": 15 if IS_FULL_SIZE else 1,
            "lease": {"ttl_seconds": 40, "heartbeat_seconds": 10},
        }
        for template in (CONTACTS, ORDERS) if IS_FULL_SIZE or name == "shop2" else (CONTACTS,):
            rule = templates[template] | quick | {"shop": name, "brevo_account": name}
            world.rules["syncs"][f"{name}_{rule['kind']}"] = rule
    world.reload()
    world.publish()
    return pairs


def boot(stack, world):
    grpc_port = str(free_port())
    for command in (
        ["dagster", "api", "grpc", "-h", "127.0.0.1", "-p", grpc_port, "-m", "tajo_pipelines.definitions"],
        ["dagster-webserver", "-p", str(stack.port)],
        ["dagster-daemon", "run"],
    ):
        home = Path(tempfile.mkdtemp(dir=world.folder))
        shutil.copy(resources.files("tajo_pipelines") / "defs" / "dagster.yaml", home)
        server = {"host": "127.0.0.1", "port": int(grpc_port), "location_name": "tajo"}
        (home / "workspace.yaml").write_text(yaml.safe_dump({"load_from": [{"grpc_server": server}]}))
        homes = {"TAJO_HOME": str(home / "tajo"), "DAGSTER_HOME": str(home), "TAJO_CONFIG": str(world.config)}
        environ = {name: value for name, value in (world.environ | homes).items() if name != "KEY_SHOP1"}
        stack.start([BIN / command[0], *command[1:]], home, environ)
        if "grpc" in command:
            wait_for(lambda: f"port {grpc_port}" in stack.log.read_text())
    stack.await_ready()


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.timeout(2 * PATIENCE)
def test_every_sound_shop_syncs_though_the_whole_stack_is_killed_mid_run(tmp_path, postgres):
    with LiveWorld.serving(tmp_path, postgres.new_database()) as world, Stack(tmp_path) as stack:
        pairs = add_shops(world)
        sound = list(pairs.values())[2:]
        for name in (name for name in world.rules["syncs"] if name.endswith("orders")):
            world.tick(name)
        for shop, _ in sound:
            shop.add_order(next(iter(shop.customers)))
        pairs["shop0"][0].access_token = "rotated"
        has_landed, is_dead = threading.Event(), threading.Event()

        def hold(call):
            if call.service == "brevo" and call.method == "POST" and "listIds" in call.body:
                has_landed.set()
                is_dead.wait()

        world.sandbox.on_call = hold
        boot(stack, world)
        wait_for(has_landed.is_set, PATIENCE)
        cut_off = {run["id"] for run in stack.runs(statuses=["STARTED"])}
        stack.kill()
        world.sandbox.on_call = None
        is_dead.set()
        boot(stack, world)

        def is_synced(shop, account):
            mailable = {c.email for c in account.contacts.values() if c.list_ids and not c.email_blacklisted}
            return mailable == set(shop.customers_by_email) and len(account.orders) == 1

        def last_error(name):
            with world.db.read() as tx:
                return next(
                    (run.error_code for run in runs.latest(tx, name) if run.error_code != "run_died"), None
                )

        wait_for(lambda: all(is_synced(*pair) for pair in sound), PATIENCE)
        wait_for(lambda: last_error("shop0_contacts") and last_error("shop1_contacts"), PATIENCE)
        wait_for(lambda: cut_off - {run["id"] for run in stack.runs(statuses=["STARTED"])}, PATIENCE)

        assert last_error("shop1_contacts") == "missing_variable"
        assert pairs["shop0"][1].contacts == pairs["shop1"][1].contacts == {}
        for _, account in sound:
            assert len(account.automations) == len(set(account.automations)) == 7
        assert not list(tmp_path.rglob("*.db"))

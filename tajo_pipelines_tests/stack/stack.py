"""Real Dagster processes, and the GraphQL API that the UI uses."""

import os
import signal
import subprocess
from contextlib import suppress

import httpx

from ..live import wait_for
from ..postgres import free_port

LOCATION = {"repositoryLocationName": "tajo", "repositoryName": "__repository__"}


def keep_freshness_out_of_it(world):
    for rule in world.rules["syncs"].values():
        rule["health"] = {"freshness_minute": (world.clock.now().minute + 55) % 60}
    world.reload()


class Stack:
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "stack.log"
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        self.kill()
        if error:
            print(self.log.read_text()[-20_000:])  # noqa: T201 - pytest shows it with the failure

    def start(self, command, cwd, environ):
        with self.log.open("a") as log:
            options = {"stdout": log, "stderr": subprocess.STDOUT, "start_new_session": True}
            self.processes.append(subprocess.Popen(command, cwd=cwd, env=environ, **options))

    def kill(self):
        """As a power cut would: every process, and the runs that they launched."""
        while self.processes:
            process = self.processes.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def await_ready(self):
        def is_ready():
            assert all(process.poll() is None for process in self.processes)
            with suppress(httpx.TransportError):
                return self.ask("{ assetNodes { id } }")["assetNodes"]

        wait_for(is_ready)

    def ask(self, query, **variables):
        body = {"query": query, "variables": variables}
        reply = httpx.post(f"{self.url}/graphql", json=body, timeout=120, trust_env=False).json()
        assert "errors" not in reply, reply
        return reply["data"]

    def filled(self, key):
        query = """query($key: AssetKeyInput!) { assetNodeOrError(assetKey: $key) { ... on AssetNode {
          partitionKeys
          assetPartitionStatuses { ... on TimePartitionStatuses { ranges { startKey endKey status } } }
        } } }"""
        node = self.ask(query, key={"path": key.split("/")})["assetNodeOrError"]
        ranges = [r for r in node["assetPartitionStatuses"]["ranges"] if r["status"] == "MATERIALIZED"]
        return [
            day for day in node["partitionKeys"] if any(r["startKey"] <= day <= r["endKey"] for r in ranges)
        ]

    def backfill(self, keys, days):
        """Launch it, and return how it ended."""
        launch = """mutation($params: LaunchBackfillParams!) {
          launchPartitionBackfill(backfillParams: $params) {
          ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }"""
        params = {"assetSelection": [{"path": key.split("/")} for key in keys], "partitionNames": days}
        backfill_id = self.ask(launch, params=params)["launchPartitionBackfill"]["backfillId"]
        query = """query($id: String!) { b: partitionBackfillOrError(backfillId: $id) {
          ... on PartitionBackfill { status } } }"""

        def ending():
            status = self.ask(query, id=backfill_id)["b"]["status"]
            return status != "REQUESTED" and status

        return wait_for(ending)

    def re_execute(self, run_id, strategy):
        """Launch it as the run's page does, and return how it ended."""
        mutation = """mutation($params: ReexecutionParams) {
          r: launchRunReexecution(reexecutionParams: $params) {
          ... on LaunchRunSuccess { run { id } } ... on PythonError { message } } }"""
        launched = self.ask(mutation, params={"parentRunId": run_id, "strategy": strategy})["r"]
        assert "run" in launched, launched
        ended = {"runIds": [launched["run"]["id"]], "statuses": ["SUCCESS", "FAILURE"]}
        return wait_for(lambda: self.runs(**ended))[0]["status"]

    def runs(self, **filter_):
        query = """query($filter: RunsFilter) { runsOrError(filter: $filter) {
          ... on Runs { results { id status } } } }"""
        return self.ask(query, filter=filter_)["runsOrError"]["results"]

    def schedule(self, job):
        query = """query($s: ScheduleSelector!) { s: scheduleOrError(scheduleSelector: $s) {
          ... on Schedule { scheduleState { id status } } } }"""
        return self.ask(query, s=_schedule(job))["s"]["scheduleState"]

    def switch_off(self, job):
        mutation = "mutation($id: String!) { s: stopRunningSchedule(id: $id) { __typename } }"
        assert self.ask(mutation, id=self.schedule(job)["id"])["s"]["__typename"] == "ScheduleStateResult"

    def switch_on(self, job):
        mutation = "mutation($s: ScheduleSelector!) { s: startSchedule(scheduleSelector: $s) { __typename } }"
        assert self.ask(mutation, s=_schedule(job))["s"]["__typename"] == "ScheduleStateResult"

    def check(self, key, name):
        """The latest evaluation, as the asset's page has it."""
        query = """query($key: AssetKeyInput!, $name: String!) {
          all: assetCheckExecutions(assetKey: $key, checkName: $name, limit: 1) {
            evaluation { success description } } }"""
        latest = self.ask(query, key={"path": key.split("/")}, name=name)["all"]
        return (latest and latest[0]["evaluation"]) or {"success": None, "description": ""}


def _schedule(job):
    return LOCATION | {"scheduleName": f"{job}_schedule"}

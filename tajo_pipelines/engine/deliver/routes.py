"""Passing each record to the writer that its `route` names, as an order's events go to the events writer."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from tajo_pipelines.engine.items import Decide, Delivery, Forecast, Item
from tajo_pipelines.engine.writer import Answer, FollowsUp, Plan, RoundSize, Write, Writer


class Routes:
    def __init__(self, writers: Mapping[str, Writer[Any]]) -> None:
        self._writers = writers
        self._following_up = [writer for writer in writers.values() if isinstance(writer, FollowsUp)]

    def plan(self, todo: Sequence[Delivery[Any]], size: RoundSize) -> Plan:
        """Plan for the first writer that has records which can go now."""
        delayed = None
        for route, writer in self._writers.items():
            if its := [delivery for delivery in todo if delivery.item.route == route]:
                if (plan := writer.plan(its, size)).delay is None:
                    return plan
                delayed = delayed or plan
        assert delayed
        return delayed

    def send(self, write: Write) -> Answer:
        return self._writers[write.deliveries[0].item.route].send(write)

    def before_writes(self) -> Iterator[Answer]:
        for writer in self._following_up:
            yield from writer.before_writes()

    def after_writes(self) -> None:
        for writer in self._following_up:
            writer.after_writes()


def decide(
    deciders: Mapping[str, Decide[Any]], items: Sequence[Item[Any]], read_at: datetime
) -> list[Forecast]:
    """What delivering each item would do. Preview and explain both show this."""
    answers = {
        route: iter(decider(its, read_at))
        for route, decider in deciders.items()
        if (its := [item for item in items if item.route == route and not item.rejection])
    }
    return [
        Forecast(item.rejection.outcome.value, item.rejection.reason)
        if item.rejection
        else next(answers[item.route])
        for item in items
    ]

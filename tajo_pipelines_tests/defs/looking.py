"""What Dagster has been told, as its pages read it."""

import dagster as dg

from .conftest import TARGET


def marked(world, instance, key=TARGET):
    """The filled partitions, by their number."""
    filled = instance.get_materialized_partitions(key)
    return [number for number, day in enumerate(world.days) if str(day) in filled]


def latest_check(instance, asset, name):
    key = dg.AssetCheckKey(asset, name)
    return instance.event_log_storage.get_latest_asset_check_execution_by_key([key])[key].evaluation


def shown_for(instance, day, key=TARGET):
    """The latest metadata of a partition."""
    of_day = dg.AssetRecordsFilter(key, [str(day)])
    records = [
        fetch(of_day, limit=1).records
        for fetch in (instance.fetch_materializations, instance.fetch_observations)
    ]
    latest = max((found[0] for found in records if found), key=lambda record: record.storage_id)
    return {name: entry.value for name, entry in latest.asset_event.metadata.items()}


def totals_of(instance, day, key=TARGET):
    shown = shown_for(instance, day, key)
    return tuple(shown[name] for name in ("read", "delivered", "unchanged", "filtered", "rejected"))

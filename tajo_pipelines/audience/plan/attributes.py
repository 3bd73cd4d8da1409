"""Which attribute values to send. Pure."""

from collections.abc import Mapping

from tajo_pipelines.audience.desired import Value
from tajo_pipelines.audience.lookup.snapshots import AddressState, value_hash
from tajo_pipelines.state.people.hash_key import Hasher


def differences(hasher: Hasher, place: AddressState, desired: Mapping[str, Value | None]) -> dict[str, Value]:
    """The desired values that the contact does not hold yet. A blank erases only a value that we wrote."""
    held = place.snapshot.values if place.snapshot else {}
    changes: dict[str, Value] = {}
    for name, value in desired.items():
        if value is None:
            if name in held and held[name] == place.state.written.get(name):
                changes[name] = ""
        elif held.get(name) != value_hash(hasher, name, value):
            changes[name] = value
    return changes


def hashes(hasher: Hasher, sent: Mapping[str, Value]) -> dict[str, str]:
    return {name: value_hash(hasher, name, value) for name, value in sent.items() if value != ""}

"""What a seed fixes before anything happens: how the services behave, and what can go wrong."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, ORDERS
from .people import ADDRESSES, NUMBERS

# Each is the chance of the reading that is not the sandbox's default.
_SWITCHES = {
    "rename_keeps_block_flag": 0.5,
    "omitted_flag_keeps_block": 0.2,
    "api_can_lift_block": 0.1,
    "api_block_shows_as_admin": 0.5,
    "opt_out_moves_modified_at": 0.5,
    "blank_clears_attribute": 0.2,
    "sms_reads_back_as_digits": 0.5,
    "import_lifts_block": 0.5,
    "order_creates_mailable": 0.3,
    "order_finds_contact_when_stored": 0.3,
    "older_order_overwrites": 0.5,
}
_EITHER_SERVICE = (
    faults.LostReply(),
    faults.LostReply(),
    faults.AppliedThen(502),
    faults.CutOff(),
    faults.NeverConnected(),
    faults.Status(503),
    faults.Status(429),
)
FAULTS = {
    "brevo": (*_EITHER_SERVICE, faults.Status(425)),
    "shopify": (*_EITHER_SERVICE, faults.GraphQLError("THROTTLED")),
}
LIES = (faults.BlankPage(), faults.DropRecords(2))


@dataclass(frozen=True)
class Lie(faults.Fault):
    """A page that leaves records out. It tells the oracle which, and whether it also hid the later pages."""

    fault: faults.Fault
    tell: Callable[[set[str], bool], None]

    def answer(self, handle):
        true_reply = handle()
        reply = self.fault.answer(lambda: deepcopy(true_reply))
        (true_ids, had_more), (ids, has_more) = map(_listed, (true_reply, reply))
        self.tell(true_ids - ids, had_more and not has_more)
        return reply


def _listed(reply):
    [page] = reply.body["data"].values()
    return {node["id"] for node in page["nodes"]}, page["pageInfo"]["hasNextPage"]


def choose(world, rng):
    """Set the switches and settings, and return them for the trace."""
    account = {
        name: not getattr(world.account, name) for name, odds in _SWITCHES.items() if rng.random() < odds
    }
    account |= {
        "clash_code": rng.choice(("duplicate_parameter", "invalid_parameter")),
        "orders_filter_clock": rng.choice(("ingest", "order")),
        "import_rows_per_second": rng.choice((1000, 1000, 0.1, 0.01)),
        "order_storage_seconds": rng.choice((0, 0, 45, 290, 1_000)),
        "import_drops": set(rng.sample(ADDRESSES, rng.choice((0, 1)))),
        "refused_emails": set(rng.sample(ADDRESSES, rng.random() < 0.15)),
        "refused_phones": set(rng.sample(NUMBERS, rng.random() < 0.15)),
    }
    shop = {
        "index_lag_seconds": rng.choice((0, 0, 0, 20, 400, 1500)),
        "day_granular_customers": rng.random() < 0.15,
        "inclusive_bounds": rng.random() < 0.5,
    }
    vars(world.account).update(account)
    vars(world.shop).update(shop)
    world.sandbox.latency_seconds = 0.2
    settings = {
        "read": {
            "page_size": rng.choice((250, 250, 3)),
            "withdrawals_every_seconds": rng.choice((300, 300, 5)),
        },
        "budget": rng.choice(({}, {}, {}, {"writes": 2}, {"seconds": 30})),
    }
    settings["health"] = {"pause_after_failures": rng.choice((1, 2, 5))}
    bulk = {"min_contacts": rng.choice((1, 1, 2, 1000))}
    world.rules["syncs"][ORDERS] |= settings
    world.configure(CONTACTS, **settings, bulk=bulk)
    return f"{account} {shop} {settings} {bulk}"

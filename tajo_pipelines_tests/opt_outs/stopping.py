"""The ways in which a contacts sync stops delivering, short of `tajo pause`."""

from contextlib import suppress

from tajo_pipelines.errors import TajoError
from tajo_pipelines.sandbox.faults import Status

from ..engine.death import die_during_a_write
from ..health.failing import fail_runs
from ..world import LIST_ID


def edit_the_rule(world):
    world.configure(attributes={"FIRSTNAME": "last_name"})


def delete_an_attribute(world):
    del world.account.attributes["LASTNAME"]


def delete_the_list(world):
    del world.account.lists[LIST_ID]


def run_out_of_credits(world):
    refusal = Status(402, {"code": "not_enough_credits", "message": "Not enough credits"})
    world.sandbox.fail("brevo", refusal, method="POST", times=None)


def fail_five_runs(world):
    fail_runs(world, 5)


def leave_the_lease_in_manual_review(world):
    mover = world.shop.add_customer()
    world.tick()
    world.shop.update_customer(mover, email="moved@example.com")
    die_during_a_write(world, world.tick, "PUT")


STOPPAGES = [
    edit_the_rule,
    delete_an_attribute,
    delete_the_list,
    run_out_of_credits,
    fail_five_runs,
    leave_the_lease_in_manual_review,
]


def try_to_tick(world, **options):
    with suppress(TajoError):
        world.tick(**options)

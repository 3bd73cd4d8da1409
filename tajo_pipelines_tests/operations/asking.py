"""Asking explain about one record."""

from tajo_pipelines.operations.explain import explain

from ..world import CONTACTS

ADA = "ada@example.com"


def story(world, typed=ADA, name=CONTACTS):
    (only,) = explain(world.sync(name), typed).stories
    return only


def verdict(world, typed=ADA, name=CONTACTS):
    told = story(world, typed, name)
    return told.reason, told.is_in_brevo, told.would


def verdicts(world, expected, name=CONTACTS):
    return {typed: verdict(world, typed, name) for typed in expected}


def synced_ada(world, **fields):
    ada = world.shop.add_customer(ADA, **fields)
    world.publish()
    world.tick()
    return ada

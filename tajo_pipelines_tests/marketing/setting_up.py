from tajo_pipelines.operations.doctor.examination import examine


def doctor(world, *, fix=True):
    """Each finding's code, by level."""
    findings = examine(world.project.host, list(world.project.syncs.values()), fix=fix).findings
    return {level: [f.code for f in findings if f.level == level] for level in ("fixed", "warning", "error")}


def apply(world, module=None, **rule):
    """What a person does after editing the rule."""
    if module:
        (world.folder / "my_rules.py").write_text(module)
    world.configure(**rule)
    assert doctor(world)["error"] == []
    world.publish()
    return world.tick()


def members(world, list_id):
    return {c.email.partition("@")[0] for c in world.account.contacts.values() if list_id in c.list_ids}


def values(world, name):
    held = ((c.email.partition("@")[0], c.attributes.get(name)) for c in world.account.contacts.values())
    return {person: value for person, value in held if value is not None}

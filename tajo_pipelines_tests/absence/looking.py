from tajo_pipelines.health.checks import judge


def red_checks(world, name):
    """By name, what each failing check of severity error says."""
    verdicts = judge(world.sync(name)).items()
    return {check: v.summary for check, v in verdicts if not v.passed and v.severity == "error"}


def finding(world, name):
    return red_checks(world, name).get("no_mass_absence", "")

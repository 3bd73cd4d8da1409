import pytest


def long(*values, **options):
    """A case that only `scripts/test --all` runs."""
    return pytest.param(*values, marks=pytest.mark.long, **options)

from ..commerce.conftest import shopping  # noqa: F401

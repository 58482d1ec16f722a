from tests.support.fakes import cores  # noqa: F401

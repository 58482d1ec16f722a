from tests.support.session import app, cores, start_session  # noqa: F401

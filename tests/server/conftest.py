import functools
from contextlib import ExitStack

import pytest

from tests.server.running import new_user
from tests.server.sites import open_site
from tests.store.databases import KINDS


@pytest.fixture(params=KINDS)
def site(request, tmp_path):
    with open_site(tmp_path, request.param) as site:
        yield site


@pytest.fixture(scope="session")
def live_site(tmp_path_factory):
    with ExitStack() as stack:

        @functools.cache
        def started(kind):
            site = stack.enter_context(open_site(tmp_path_factory.mktemp("live"), kind))
            site.server = site.start(WEB_CONCURRENCY="2", GUNICORN_CMD_ARGS="--access-logfile -")
            return site

        yield started


@pytest.fixture(params=KINDS)
def live(request, live_site):
    """A site whose `server` is shared by many tests, each with users of its own."""
    site = live_site(request.param)
    yield site
    site.graph.outage = site.telegram.outage = site.staff.outage = None
    site.settle()


@pytest.fixture
def user():
    return new_user()

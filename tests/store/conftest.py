import pytest

from faqbot.store import Store
from faqbot.store.store import connect
from tests.store.databases import KINDS, new_database


@pytest.fixture(params=KINDS)
def url(request, tmp_path):
    return new_database(request.param, tmp_path)


@pytest.fixture
def store(url):
    store = Store(connect(url))
    yield store
    store.close()

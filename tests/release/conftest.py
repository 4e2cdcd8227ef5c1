import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(autouse=True)
def no_outer_database(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)


@pytest.fixture
def served(tmp_path):
    """A copy of the bot whose server wrote the databases."""
    return shutil.copytree(FIXTURES / "served", tmp_path / "served")

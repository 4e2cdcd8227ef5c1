import pytest

from faqbot.studio.app import create_app
from faqbot.studio.local import guarded
from faqbot.studio.workspace import Workspace


class Studio:
    """The studio's API, as its page calls it."""

    def __init__(self, folder):
        self.folder, self.file = folder, folder / "intents" / "bot.json"
        self.workspace = Workspace(folder)
        self.client = guarded(create_app(self.workspace)).test_client()

    def get(self, path, status=200):
        response = self.client.get(f"/api/{path}")
        assert response.status_code == status, response.text
        return response.json

    def post(self, path, status=200, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert response.status_code == status, response.text
        return response.json

    def ask(self, text, **more):
        return self.post("try", text=text, **more)

    def groups(self):
        return self.get("inbox")["groups"]

    def place(self, tag):
        return next(
            {"file": file["file"], "version": file["version"], "index": intent["index"]}
            for file in self.get("bot")["files"]
            for intent in file["intents"]
            if intent["fields"]["tag"] == tag
        )

    def teach(self, group, tag, **more):
        texts = [wording["text"] for wording in group["wordings"]]
        ids = [one for wording in group["wordings"] for one in wording["ids"]]
        return self.post("teach", texts=texts, ids=ids, language=group["language"], tag=tag, **more)


@pytest.fixture
def open_studio(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    return Studio


@pytest.fixture
def studio(open_studio, make_bot):
    return open_studio(make_bot())

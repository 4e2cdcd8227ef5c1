"""How long after Save does the studio answer from the edited bot?

python benchmarks/studio_edit.py train.json
"""

import argparse
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median

from faqbot.content import load_content
from faqbot.content.formats.json_writer import intents_json
from faqbot.studio.app import create_app
from faqbot.studio.workspace import Workspace


def cut_to(source, patterns):
    kept = []
    for intent in load_content(source).intents:
        if sum(len(one.patterns) for one in kept) < patterns:
            kept.append(intent)
    return kept


def edit_and_try(client):
    """The requests that the page makes, one after another. Returns wall and CPU seconds."""
    (file,) = client.get("/api/bot").json["files"]
    fields, question = file["intents"][0]["fields"], f"a new question {uuid.uuid4().hex[:6]}"
    place = {"file": file["file"], "version": file["version"], "index": 0}
    edit = {"patterns": [*fields["patterns"], question]}
    wall, cpu = time.perf_counter(), time.process_time()
    client.post("/api/save", json={"tag": fields["tag"], "place": place, "fields": edit})
    client.get("/api/bot")
    client.get("/api/findings")
    reply = client.post("/api/try", json={"text": question}).json
    assert reply["tag"] == fields["tag"], reply
    return time.perf_counter() - wall, time.process_time() - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("intents", type=Path)
    parser.add_argument("--patterns", type=int, default=1000)
    given = parser.parse_args()
    intents = cut_to(given.intents, given.patterns)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bot.json")
        file.write_bytes(intents_json(intents, {}))
        workspace = Workspace(file)
        workspace.bot().explain("ready")
        client = create_app(workspace).test_client()
        walls, cpus = zip(*(edit_and_try(client) for _ in range(7)), strict=True)
    print(f"{sum(len(intent.patterns) for intent in intents)} patterns, from Save to the answer:")
    print(f"first edit {walls[0]:.2f} s ({cpus[0]:.2f} s of CPU)")
    print(f"later ones {median(walls[1:]):.2f} s ({median(cpus[1:]):.2f} s of CPU), the median")


if __name__ == "__main__":
    main()

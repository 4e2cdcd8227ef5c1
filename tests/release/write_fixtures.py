"""Has the release write its models and databases into fixtures/. Read README.md first."""

# It imports the modules of the release, under the names that they had then.
# isort: skip_file
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import faqbot
from tests.encoder.checkpoints import save_checkpoint
from tests.fakes import graph, telegram
from tests.fakes.service import Refusal
from tests.qa.test_readers import write_squad
from tests.release.hub import RELEASED_ENCODER, offline_hub
from tests.server.running import wait_until
from tests.server.sites import open_site
from tests.store.databases import KINDS, postgres_programs

RELEASE = "85c8005"
FIXTURES = Path(__file__).parent / "fixtures"


def output_of(*command, **options):
    return subprocess.check_output(list(map(str, command)), encoding="utf-8", **options)


def write_models(scratch):
    save_checkpoint("bert", FIXTURES / "encoder", answers=False)
    environment = os.environ | {"FAQBOT_CACHE_DIR": str(scratch / "cache")}
    environment |= offline_hub(scratch / "hub", {RELEASED_ENCODER: FIXTURES / "encoder"})
    for bot, command in {
        "dnn": ["train", "--save"],
        "transformer": ["train", "--save"],
        "small-talk": ["train", "--save"],
        "reader": ["train-reader", write_squad(scratch / "towns.json"), "--epochs", 8],
    }.items():
        shutil.rmtree(FIXTURES / bot / "models", ignore_errors=True)
        output_of(
            sys.executable, "-m", "faqbot", *command, "--bot", FIXTURES / bot, env=environment
        )


def write_database(kind, folder):
    folder.mkdir()
    with open_site(folder, kind) as site:
        site.bot = shutil.copytree(FIXTURES / "served", folder / "served")
        server = site.start(FAQBOT_RETRY_SECONDS="30")
        held = converse(site, server)
        leave_work_waiting(site, server)
        server.process.send_signal(signal.SIGTERM)
        assert server.wait() == 0
        held["written_at"] = time.time()
        sql = dump(kind, site.environment["DATABASE_URL"])
    (FIXTURES / f"{kind}.sql").write_text(sql, encoding="utf-8")
    text = json.dumps(held, indent=1, ensure_ascii=False) + "\n"
    (FIXTURES / f"{kind}.json").write_text(text, encoding="utf-8")


def converse(site, server):
    """Returns what askers and platforms still hold afterwards."""
    held = {
        "web_card": server.chat(text="How do I get a card?"),
        "web_offer": server.chat(text="renew"),
        "web_amharic": server.chat(text="መቼ ይከፈታል?"),
        "delivered": graph.message("101", "How do I get a card?"),
    }
    server.chat(text="Who won the match?")
    for reply, helpful in [(held["web_card"], True), (held["web_amharic"], False)]:
        verdict = {"token": reply["token"], "id": reply["id"], "helpful": helpful}
        assert server.post("/api/feedback", json=verdict).ok
    server.deliver(held["delivered"], graph.message("103", "renew"))
    server.update(telegram.update("201", "How do I get a card?"))
    server.deliver(graph.echo("104"))
    site.settle()
    server.deliver(graph.message("104", "When are you open?", at=time.time() + 10))
    site.settle()
    assert site.run("messenger", "setup")[0] == 0
    return held | {
        "messenger_card": site.graph.sent["101"],
        "messenger_profile": site.graph.profile,
        "telegram_card": site.telegram.sent["201"],
    }


def leave_work_waiting(site, server):
    """A refused token stops its whole channel, so what comes after it stays in the inbox."""
    site.graph.outage = graph.graph_error(190, 460)
    site.telegram.outage = telegram.telegram_error(401)
    site.staff.outage = Refusal(503, {})
    server.deliver(graph.message("102", "When are you open?"))
    server.update(telegram.update("202", "When are you open?"))
    server.chat(text="I want to complain")
    wait_until(lambda: len(site.store.status().failing) == 3)
    server.deliver(graph.message("101", "yes"))
    server.update(telegram.update("201", "yes"))


def dump(kind, url):
    if kind == "sqlite":
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    sql = output_of(postgres_programs() / "pg_dump", "--inserts", "--no-owner", url)
    # Lines with a backslash are for psql alone.
    return "".join(line for line in sql.splitlines(True) if not line.startswith(("\\", "--", "\n")))


if __name__ == "__main__":
    source = Path(faqbot.__file__).parent
    is_release = output_of("git", "rev-parse", "HEAD", cwd=source).startswith(RELEASE)
    if not is_release or output_of("git", "status", "--porcelain", ".", cwd=source):
        sys.exit(f"Only an unchanged checkout of {RELEASE} may write the fixtures.")
    with tempfile.TemporaryDirectory() as scratch:
        write_models(Path(scratch))
        for kind in KINDS:
            write_database(kind, Path(scratch, kind))

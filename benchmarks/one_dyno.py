"""Whether the example bot stays within one dyno, whatever is typed. Exits with 1 if it does not.

    python -m benchmarks.one_dyno

It starts `faqbot serve` on an empty cache, and needs Linux. Two floors must hold:

- Its processes together stay under 450 MB at all times.
- No accepted message takes over ten times the processor time of a question that a document answers.
"""

import argparse
import http.client
import json
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.load import PATIENCE, first_answer, free_port, never_repeated, running
from faqbot.content import load_content
from faqbot.settings import Settings
from tests.fakes.graph import FakeGraph

ROOT = Path(__file__).parent.parent
MOST_MEGABYTES, MOST_COST = 450, 10
LONGEST = Settings().max_message_length
OF_EACH_KIND = 20
FROM_DOCUMENTS = [
    "When was the university founded?",
    "How long is the swimming pool?",
    "How many credits does a bachelor's degree require?",
    "What is the penalty for plagiarism?",
    "How long is lost property kept?",
    "How many members does a new student club need?",
]
rng = random.Random(0)


def letters(first, last, count):
    return "".join(chr(rng.randint(first, last)) for _ in range(count))


def longest(piece):
    text = ""
    while len(text) < LONGEST:
        text += piece()
    return text[:LONGEST]


def words_of(language):
    words = (ROOT / "documents" / f"handbook-{language}.md").read_text(encoding="utf-8").split()
    return lambda: f"{rng.choice(words)} "


COSTLY = {
    "New 40-letter Ethiopic words": lambda: letters(0x1200, 0x1247, 40) + " ",
    "New 5-letter Arabic words": lambda: letters(0x0628, 0x063A, 5) + " ",
    "New 3-letter Latin words": lambda: letters(97, 122, 3) + " ",
    "One Latin word": lambda: letters(97, 122, 100),
    "Chinese letters": lambda: letters(0x4E00, 0x9FA5, 100),
    "U+FDFA, which NFKC makes 18 letters": lambda: "\ufdfa" * 99 + letters(0x0628, 0x063A, 1),
    "Combining marks": lambda: "a" + letters(0x0300, 0x036F, 500),
    "Emoji": lambda: letters(0x1F600, 0x1F64F, 100),
    "Digits in groups": lambda: letters(48, 57, 3) + rng.choice(" -./@"),
    "The English handbook's words": words_of("en"),
    "The Amharic handbook's words": words_of("am"),
    "Questions, one after another": lambda: rng.choice(FROM_DOCUMENTS) + " ",
}


def family(pid):
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


def megabytes(pid):
    """The sum of PSS. Libraries count in full, even where other programs share them."""
    sizes, processes = [], family(pid)
    for process in processes:
        with suppress(OSError):
            lines = Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines()[1:]
            sizes.append(Counter({line.split(":")[0]: int(line.split()[1]) for line in lines}))
    if family(pid) != processes:  # the pages of one that ended would count twice
        return megabytes(pid)
    total = sum(sizes, Counter())
    files = max(total["Pss_File"], *(size["Rss"] - size["Anonymous"] for size in sizes))
    return (total["Pss"] - total["Pss_File"] + files) * 1024 / 1e6


class Scale:
    """Weighs a server all the time."""

    def __init__(self, pid):
        self._pid, self._peak, self.peaks = pid, 0, {}
        threading.Thread(target=self._weigh, daemon=True).start()

    def _weigh(self):
        with suppress(psutil.NoSuchProcess, TypeError):
            while True:
                self._peak = max(megabytes(self._pid), self._peak)
                time.sleep(0.05)

    def note(self, stage):
        now = megabytes(self._pid)
        self.peaks[stage], self._peak = max(self._peak, now), 0
        print(f"| {stage} | {self.peaks[stage]:.0f} | {now:.0f} |", flush=True)


@contextmanager
def memory_cap():
    """A cgroup under our own, or None if the system gives us none."""
    own = dict(line.split(":")[1:] for line in Path("/proc/self/cgroup").read_text().split())
    parent, limit = f"/sys/fs/cgroup{own.get('', '')}", "memory.max"
    if "memory" in own:
        parent, limit = f"/sys/fs/cgroup/memory{own['memory']}", "memory.limit_in_bytes"
    group = Path(parent, f"faqbot-{os.getpid()}")
    with ExitStack() as stack:
        try:
            group.mkdir()
            stack.callback(remove_group, group)
            (group / limit).write_text(str(MOST_MEGABYTES * 10**6))
            print(f"Under a cgroup that is capped at {MOST_MEGABYTES} MB.")
        except OSError as error:
            print(f"No cgroup can be made ({error.strerror}), so only the samples hold the cap.")
            group = None
        yield group


def remove_group(group):
    while (group / "cgroup.procs").read_text():
        time.sleep(0.05)
    group.rmdir()


def kills_in(group):
    name = "memory.events" if (group / "memory.events").exists() else "memory.oom_control"
    return int(dict(map(str.split, (group / name).read_text().splitlines()))["oom_kill"])


class Server:
    def __init__(self, pid, port, bot):
        self.pid, self.port, self.bot = pid, port, bot

    def post(self, path, body, headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        data = response.read()
        connection.close()
        return response.status, data

    def ask(self, text, address=None, token=None):
        """From an address of its own, unless one is given. None if it is refused."""
        address = address or ".".join(map(str, rng.randbytes(4)))
        body = json.dumps({"text": text, "token": token, "payload": None if text else "start"})
        status, data = self.post("/api/chat", body, {"X-Forwarded-For": address})
        assert status in {200, 429}, (status, data)
        return json.loads(data) if status == 200 else None

    def ask_all(self, texts, clients):
        with ThreadPoolExecutor(clients) as pool:
            assert all(pool.map(self.ask, texts))

    def cost(self, texts):
        """The processor time of each, in ms, with its HTTP and its history."""
        before = sum(sum(process.cpu_times()[:2]) for process in family(self.pid))
        self.ask_all(texts, 1)
        time.sleep(0.3)
        after = sum(sum(process.cpu_times()[:2]) for process in family(self.pid))
        return 1000 * (after - before) / len(texts)


@contextmanager
def meanwhile(job, threads):
    done = threading.Event()

    def repeat():
        deadline = time.monotonic() + PATIENCE
        while not done.is_set() and time.monotonic() < deadline:
            job()

    with ThreadPoolExecutor(threads) as pool:
        jobs = [pool.submit(repeat) for _ in range(threads)]
        try:
            yield
        finally:
            done.set()
    for one in jobs:
        one.result()


def costly_message():
    return longest(rng.choice(list(COSTLY.values())))


def edit(server, number):
    file, answer = server.bot / "intents" / "en.json", f"Locker {number} costs {number} euro."
    written, question = json.loads(file.read_bytes()), f"What does locker {number} cost?"
    with (server.bot / "documents" / "handbook-en.md").open("a", encoding="utf-8") as handbook:
        handbook.write(f"\n\nLecture hall {number} has {number}00 seats.\n")
    written["intents"].append({"tag": f"l{number}", "patterns": [question], "responses": [answer]})
    file.write_text(json.dumps(written), encoding="utf-8")
    first_answer(lambda *_: server.ask(question)["text"] == answer, server.port, "")


def weigh(server, scale, questions):
    print("| Stage | Peak, MB | Afterwards |\n|---|---|---|")
    first_answer(lambda *_: server.ask("hello"), server.port, "")
    scale.note("A start with an empty cache")
    server.ask_all(questions, 8)
    scale.note(f"{len(questions):,} questions")
    server.ask_all([longest(COSTLY["New 40-letter Ethiopic words"]) for _ in range(460)], 16)
    server.ask_all([costly_message() for _ in range(200)], 64)
    scale.note(f"660 messages of {LONGEST:,} characters")
    body = b" " * 5 * 2**20
    with ThreadPoolExecutor(64) as pool:
        statuses = pool.map(lambda _: server.post("/webhook", body, {})[0], range(128))
        assert set(statuses) == {403}
    scale.note("Unsigned webhooks of 5 MiB, 64 at once")
    with meanwhile(lambda: server.ask(costly_message()) and time.sleep(0.1), 4):
        for number in range(1, 4):
            edit(server, number)
    scale.note("Three edits of intents and documents, under long messages")


def costs(server):
    """Returns the highest, as a multiple of a document's answer."""
    asked = [f"{one[:-1]} {word}?" for one in FROM_DOCUMENTS for word in ("here", "now", "exactly")]
    asked += never_repeated(FROM_DOCUMENTS, "en", 60)
    assert Counter(server.ask(one)["kind"] for one in FROM_DOCUMENTS)["document"] >= 5
    usual = server.cost(asked)
    print("\n| Message | CPU ms | Times a document's answer |\n|---|---|---|")
    print(f"| A question that a document answers | {usual:.0f} | 1 |")
    found = []
    for kind, piece in COSTLY.items():
        found.append(server.cost([longest(piece) for _ in range(OF_EACH_KIND)]))
        print(f"| {kind} | {found[-1]:.0f} | {found[-1] / usual:.1f} |", flush=True)
    return max(found) / usual


def fairness(server, questions):
    def flood():
        address = f"2001:db8::{rng.randrange(2**16):x}"
        if not (welcome := server.ask(None, address)):
            return time.sleep(0.05)
        return server.ask(costly_message(), address, welcome["token"])

    def waits():
        took = []
        for question in rng.sample(questions, 40):
            start = time.perf_counter()
            assert server.ask(question, "198.51.100.7")
            took.append(1000 * (time.perf_counter() - start))
            time.sleep(0.1)
        return f"median {median(took):.0f} ms, 95th percentile {quantiles(took, n=20)[-1]:.0f} ms"

    print(f"\nA visitor's reply, alone: {waits()}.")
    with meanwhile(flood, 16):
        print(f"While one /64 sends long messages on 16 connections: {waits()}.")


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder, FakeGraph() as graph, memory_cap() as group:
        bot, port = Path(folder, "bot"), free_port()
        for part in ("intents", "documents"):
            shutil.copytree(ROOT / part, bot / part)
        patterns = [pattern for one in load_content(bot).intents for pattern in one.patterns]
        questions = never_repeated(patterns, "en", 2000)
        command = [sys.executable, "-m", "faqbot", "serve", "--bot", bot, "--port", str(port)]
        if group:
            command = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', group / "cgroup.procs", *command]
        settings = {"FAQBOT_CACHE_DIR": f"{folder}/cache", "FAQBOT_PROXIES": "1"}
        with running(command, env=os.environ | graph.environment | settings) as process:
            server, scale = Server(process.pid, port, bot), Scale(process.pid)
            weigh(server, scale, questions)
            cost = costs(server)
            fairness(server, questions)
            scale.note("The rest")
            peak, kills = max(scale.peaks.values()), kills_in(group) if group else 0
    print(f"\nPeak: {peak:.0f} MB. Killed for memory: {kills}. Highest cost: {cost:.1f} times.")
    sys.exit(peak >= MOST_MEGABYTES or kills > 0 or cost > MOST_COST)


if __name__ == "__main__":
    main()

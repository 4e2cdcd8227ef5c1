"""faqbot installed outside the checkout, and deployed as Heroku's buildpack does it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zlib
from contextlib import contextmanager

import pytest
import requests
import yaml

from faqbot.scaffold import create_bot
from faqbot.store.store import sqlite_file
from tests.conftest import ROOT
from tests.store.databases import new_database

CLEAN = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("FAQBOT_", "PYTHON")) and name not in ("DATABASE_URL", "DYNO")
}
NO_NETWORK = dict.fromkeys(("https_proxy", "HTTPS_PROXY", "ALL_PROXY"), "http://127.0.0.1:9")
QUESTION = "what time are you open"
SLUG_LIMIT = 500e6


def environment(app, **more):
    return CLEAN | {"PATH": f"{app}/.heroku/python/bin:{os.environ['PATH']}"} | more


def run(command, app, cwd=None, **more):
    done = subprocess.run(
        ["bash", "-c", command], cwd=cwd or app, env=environment(app, **more), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@contextmanager
def serving(command, app, cwd=None, **more):
    with subprocess.Popen(
        ["bash", "-c", command],
        cwd=cwd or app,
        env=environment(app, PORT="0", **more),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            log = ""
            while not (found := re.search(r"Serving on \S+:(\d+)", log)):
                line = server.stdout.readline()
                assert line, log
                log += line
            url = f"http://127.0.0.1:{found[1]}"
            assert "<html" in requests.get(url, timeout=120).text
            yield lambda text: requests.post(
                f"{url}/api/chat", json={"text": text}, timeout=120
            ).json()
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def app(tmp_path_factory, cli):
    """A folder from `faqbot init`, with only its own requirements.txt installed."""
    app = tmp_path_factory.mktemp("heroku") / "build"
    assert cli("init", app).returncode == 0
    subprocess.run([sys.executable, "-m", "venv", app / ".heroku/python"], check=True)
    run("python -m pip install --quiet -r requirements.txt", app)
    return app


def compressed_size(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return sum(len(zlib.compress(file.read_bytes(), 1)) for file in files)


@pytest.mark.parametrize("backend", ["hybrid", "dnn"])
def test_a_slug_is_built_moved_and_started_without_a_network(app, cli, backend, tmp_path):
    settings = {"FAQBOT_BACKEND": backend, "FAQBOT_DNN_EPOCHS": "40"}
    settings |= {"FAQBOT_DNN_LEARNING_RATE": "0.01", "HOME": str(tmp_path)}
    heroku = {"DYNO": "web.1", "DATABASE_URL": new_database("postgres", tmp_path)}
    if backend == "dnn":
        assert cli("train", "--save", "--bot", app, env=settings).returncode == 0
        assert "tensorflow" not in run("python -m pip list", app)
    run("bin/post_compile", app, **settings)
    if backend == "hybrid":
        assert not list(app.rglob("model.safetensors"))
        assert compressed_size(app) < SLUG_LIMIT

    dyno = app.rename(app.with_name("app"))
    for file in [*dyno.glob("intents/*"), *dyno.glob("documents/*")]:
        file.touch()
    built = sorted(dyno.glob(".faqbot-cache/*/*"))
    try:
        command = (dyno / "Procfile").read_text().removeprefix("web: ")
        with serving(command, dyno, **settings, **heroku, **NO_NETWORK) as chat:
            assert chat(QUESTION)["tag"] == "hours"
        assert built and sorted(dyno.glob(".faqbot-cache/*/*")) == built
        assert not list(dyno.glob(".faqbot/*.sqlite3"))
    finally:
        dyno.rename(app)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_faqbot_makes_asks_and_serves_a_bot(app, source, tmp_path):
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, ROOT], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        requirement = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy of faqbot is no git clone")
    run(f"python -m pip install --quiet --no-deps --force-reinstall '{requirement}'", app)
    cache = {"FAQBOT_CACHE_DIR": os.environ["FAQBOT_CACHE_DIR"]}
    run("faqbot init shop", app, tmp_path)
    assert (tmp_path / "shop/Procfile").read_text() == (ROOT / "Procfile").read_text()
    asked = run(f"faqbot ask --bot shop --json '{QUESTION}'", app, tmp_path, **cache)
    assert json.loads(asked)["tag"] == "hours"
    with serving("faqbot serve --bot shop", app, tmp_path, **cache) as chat:
        assert chat(QUESTION)["tag"] == "hours"


def test_init_completes_a_bot_and_overwrites_nothing(make_bot, cli):
    folder = make_bot(files={"Procfile": "mine"})
    assert cli("init", "--bot", folder).returncode == 0
    assert (folder / "Procfile").read_text() == "mine"
    assert [file.name for file in (folder / "intents").iterdir()] == ["bot.json"]
    assert os.access(folder / "bin/post_compile", os.X_OK)
    wheel = (folder / "requirements.txt").read_text().splitlines()[-1]
    assert (folder / wheel).is_file()


def test_each_new_bot_is_a_compose_project_of_its_own(tmp_path):
    def project(folder):
        return yaml.safe_load((folder / "deploy/compose.yaml").read_text())["name"]

    folders = [tmp_path / "a" / "My bot", tmp_path / "b" / "My bot", tmp_path / "ሰላም"]
    for folder in folders:
        create_bot(folder)
    names = [project(folder) for folder in folders]
    assert len(set(names)) == 3 and all(re.fullmatch("[a-z0-9][a-z0-9-]*", n) for n in names)
    create_bot(folders[0])
    assert (project(folders[0]), project(ROOT)) == (names[0], "deploy"), "a volume is left behind"


def test_the_deployed_cache_is_apart_from_the_database():
    files = [ROOT / name for name in ("Procfile", "bin/post_compile", "deploy/Dockerfile")]
    [cache] = {re.search(r"FAQBOT_CACHE_DIR=(\S+)", file.read_text())[1] for file in files}
    assert not (ROOT / cache).is_relative_to(sqlite_file(ROOT).parent)

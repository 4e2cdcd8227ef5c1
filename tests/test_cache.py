import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from faqbot.artifacts.cache import digest, entries, in_use
from faqbot.artifacts.child import in_child
from faqbot.errors import FaqbotError
from tests.encoder.checkpoints import save_checkpoint

NO_READER = {"FAQBOT_READER": "none"}


def fill(folder):
    (folder / "weights").write_text("1")


def old_file(path, seconds=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("1")
    os.utime(path, (seconds, seconds))
    return path


def test_the_entries_last_used_are_kept(tmp_path):
    indexes = [tmp_path / "indexes" / digest(n) for n in range(12)]
    for number, index in enumerate(indexes):
        os.utime(in_use(index, fill), (number, number))
        in_use(indexes[0], fill)
    assert set(entries(tmp_path / "indexes")) == {indexes[0], *indexes[-7:]}
    assert {lock.with_suffix("") for lock in tmp_path.glob("*/*.lock")} <= {*entries(index.parent)}


def test_interrupted_trainings_do_not_pile_up(tmp_path):
    def interrupted(folder):
        old_file(tmp_path / "unfinished" / f"{folder.name}.pt", number)
        raise KeyboardInterrupt

    for number in range(5):
        with pytest.raises(KeyboardInterrupt):
            in_use(tmp_path / "models" / digest(number), interrupted)
    left = {file.stem for file in (tmp_path / "unfinished").iterdir()}
    assert left == {digest(2), digest(3), digest(4)}


def test_what_a_killed_process_left_goes_but_not_what_is_being_built(tmp_path):
    abandoned = old_file(tmp_path / "models" / ".faqbot-building-a" / "weights").parent
    os.utime(abandoned, (0, 0))
    building = old_file(tmp_path / "models" / ".faqbot-building-b" / "weights").parent
    in_use(tmp_path / "models" / digest(0), fill)
    assert (abandoned.exists(), building.exists()) == (False, True)


def test_the_users_own_files_in_the_cache_folder_are_never_deleted(tmp_path, cli):
    kinds = ("documents", "indexes", "models", "unfinished")
    own = [old_file(tmp_path / kind / f"mine{n}" / "a.txt") for kind in kinds for n in range(45)]
    (tmp_path / "bot" / "documents").mkdir(parents=True)
    (tmp_path / "bot" / "documents" / "a.txt").write_text("The canteen closes at 15:30.")
    variables = {"FAQBOT_CACHE_DIR": str(tmp_path), "FAQBOT_READER": "none"}
    done = cli("ask", "--bot", tmp_path / "bot", "When does the canteen close?", env=variables)
    assert "15:30" in done.stdout
    assert all(file.exists() for file in own)


def test_whichever_files_are_cut_short_they_are_built_again(tmp_path, make_bot, cli):
    save_checkpoint("bert", tmp_path / "bert", answers=False)
    bot = make_bot(files={"documents/a.txt": "The canteen closes at 15:30."})
    cache = tmp_path / "cache"
    variables = {"FAQBOT_CACHE_DIR": cache, "FAQBOT_ENCODER": tmp_path / "bert"}

    def ask():
        questions = "when does the canteen close\nare you open on a sunday"
        done = cli("ask", "--json", "--bot", bot, stdin=questions, env=variables | NO_READER)
        assert done.returncode == 0, done.stderr
        return done.stdout

    whole = ask()
    assert "15:30" in whole
    for pattern in ("*.jsonl", "*.int8", "1.onnx", "*.npy", "*"):
        for file in filter(Path.is_file, cache.rglob(pattern)):
            os.truncate(file, file.stat().st_size // 2)
        assert ask() == whole


@pytest.mark.parametrize("error", [OSError("10 requested and 4 written"), RuntimeError("marisa")])
def test_a_full_disk_is_named_however_a_library_words_it(tmp_path, monkeypatch, error):
    def fail(folder):
        raise error

    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(FaqbotError, match="disk is full"):
        in_use(tmp_path / "models" / digest(0), fail)


def test_a_write_refused_for_want_of_space_is_named_from_a_child_too(tmp_path):
    def fill_in_child(folder):
        in_child("pathlib:Path.write_text", Path("/dev/full"), "x")

    with pytest.raises(FaqbotError, match="disk is full"):
        in_use(tmp_path / "models" / digest(0), fill_in_child)

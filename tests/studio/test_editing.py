import json

from hypothesis import given
from hypothesis import strategies as st

from faqbot.content import load_content
from tests.conftest import LIBRARY


def save_answer(studio, answer, status=200, place=None):
    place = place or studio.place("card")
    return studio.post("save", status, tag="card", place=place, fields={"responses": [answer]})


def test_a_saved_edit_is_tried_at_once_and_undone_to_the_byte(studio):
    before = studio.file.read_bytes()
    assert studio.ask("How can I join?")["text"] == "Bring a photo ID to the desk."
    save_answer(studio, "Join online.")
    assert studio.ask("How can I join?")["text"] == "Join online."
    assert studio.get("bot")["undo"] == "Saved “card”"
    studio.post("undo")
    assert studio.file.read_bytes() == before
    assert "nothing to undo" in studio.post("undo", 400)["error"]


def test_steps_are_undone_latest_first(studio):
    versions = [studio.file.read_bytes()]
    studio.post("save", tag="wifi", fields={"patterns": ["Is there wifi?"], "responses": ["Yes."]})
    versions.append(studio.file.read_bytes())
    studio.post("delete", tag="hours", place=studio.place("hours"))
    assert b"hours" not in studio.file.read_bytes()
    for version in reversed(versions):
        studio.post("undo")
        assert studio.file.read_bytes() == version


def rename(studio, old, new):
    studio.post("save", tag=new, place=studio.place(old), fields={"tag": new})
    return [(i.tag, i.language) for i in load_content(studio.folder).intents]


ITALIAN = {"tag": "card", "language": "it", "patterns": ["Tessera?"], "responses": ["Sì."]}


def test_a_new_tag_reaches_translations_buttons_and_tests(open_studio, make_bot):
    hours = LIBRARY[0] | {"buttons": ["card", {"label": "card", "payload": "card"}, "fines"]}
    files = {
        "intents/it.json": json.dumps([ITALIAN]),
        "expectations.txt": "# card\nA card?  ->  card\nthen: card => fines\n",
    }
    studio = open_studio(make_bot([hours, *LIBRARY[1:]], files))
    written = [studio.file, *(studio.folder / name for name in files)]
    before = [file.read_text() for file in written]
    assert {("join", "en"), ("join", "it")} < set(rename(studio, "card", "join"))
    buttons = json.loads(studio.file.read_text())["intents"][0]["buttons"]
    assert buttons == ["join", {"label": "card", "payload": "join"}, "fines"]
    assert written[2].read_text() == "# card\nA card? => join\nthen: card => fines\n"
    studio.post("undo")
    assert [file.read_text() for file in written] == before


def test_one_version_can_join_another_tag_or_part_from_its_duplicate(open_studio, make_bot):
    studio = open_studio(make_bot([ITALIAN, *LIBRARY, LIBRARY[2]]))
    assert rename(studio, "card", "hours")[:3] == [("hours", "it"), ("hours", "en"), ("card", "en")]
    assert rename(studio, "fines", "late")[3:] == [("late", "en"), ("fines", "en")]


def test_neither_a_save_nor_an_undo_overwrites_a_change_made_outside(studio):
    save_answer(studio, "Join online.")
    place = studio.place("card")
    outside = studio.file.read_text().replace("20 cents", "30 cents")
    studio.file.write_text(outside)
    assert save_answer(studio, "No.", 409, place)["error"].startswith(
        "intents/bot.json: was changed"
    )
    assert "changed elsewhere" in studio.post("undo", 400)["error"]
    assert studio.file.read_text() == outside
    assert "30 cents" in studio.ask("My book is overdue")["text"]


def test_a_file_broken_outside_is_named_until_it_is_mended(studio):
    good = studio.file.read_text()
    studio.file.write_text(good[:-9])
    assert studio.get("bot", 400)["error"].startswith("intents/bot.json, line 1")
    studio.ask("How can I join?", status=400)
    studio.file.write_text(good)
    assert studio.ask("How can I join?")["tag"] == "card"


def test_a_bot_that_is_one_file_can_be_edited(open_studio, tmp_path):
    file = tmp_path / "faq.json"
    file.write_text(json.dumps({"intents": LIBRARY}))
    save_answer(open_studio(file), "Join online.")
    assert "Join online." in file.read_text()


def test_try_explains_and_carries_the_context(open_studio, make_bot):
    more = {"tag": "more", "patterns": ["yes"], "responses": ["Free."], "context_filter": "card"}
    studio = open_studio(make_bot([LIBRARY[0], LIBRARY[1] | {"context_set": "card"}, more]))
    first = studio.ask("How can I join?")
    assert first["explanation"]["nearest"][0]["pattern"] == "How can I join?"
    assert studio.ask("yes", state=first["state"])["tag"] == "more"
    assert studio.ask("yes")["tag"] != "more"


def test_findings_name_their_file_and_put_errors_first(open_studio, make_bot):
    thin = {"tag": "thin", "patterns": ["Is there wifi?"], "responses": ["Yes."]}
    twin = {"tag": "twin", "patterns": LIBRARY[0]["patterns"], "responses": ["Soon."]}
    found = open_studio(make_bot([thin, *LIBRARY, twin])).get("findings")["findings"]
    assert (found[0]["kind"], found[0]["file"]) == ("conflict", "intents/bot.json")
    assert ("thin", "warning") in [(finding["kind"], finding["level"]) for finding in found]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("tag"), inner),
    max_leaves=4,
)
NAMES = st.sampled_from(["tag", "title", "language", "patterns", "responses", "buttons", "other"])


@given(st.dictionaries(NAMES, VALUES, max_size=2))
def test_any_save_is_refused_or_leaves_a_bot_that_loads(studio, fields):
    before = studio.file.read_bytes()
    body = {"tag": "card", "place": studio.place("card"), "fields": fields}
    assert studio.client.post("/api/save", json=body).status_code in (200, 400)
    if studio.get("bot")["undo"]:
        studio.post("undo")
    assert studio.file.read_bytes() == before

import socket

import pytest

from faqbot.errors import FaqbotError
from faqbot.studio.local import local_server

STRANGERS = [
    {"Host": "evil.example"},
    {"Host": "localhost.evil.example:8001"},
    {"Host": "evil.example", "Origin": "http://evil.example", "Sec-Fetch-Site": "same-origin"},
    {"Origin": "https://evil.example"},
    {"Origin": "null"},
    {"Origin": "http://localhost:3000"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site"},
    {"X-Forwarded-For": "203.0.113.7"},
]


@pytest.mark.parametrize("headers", STRANGERS, ids=str)
def test_strangers_can_neither_read_nor_write(studio, headers):
    before, deletion = studio.file.read_bytes(), {"tag": "card", "place": studio.place("card")}
    for path in ("/", "/api/bot", "/api/inbox", "/chat/chat.js"):
        assert studio.client.get(path, headers=headers).status_code == 403
    assert studio.client.post("/api/delete", json=deletion, headers=headers).status_code == 403
    assert studio.file.read_bytes() == before


@pytest.mark.parametrize("host", ["localhost:8001", "127.0.0.1:9000", "LOCALHOST"])
def test_its_own_page_is_served_on_any_port_and_cannot_be_framed(studio, host):
    headers = {"Host": host, "Origin": f"http://{host.lower()}", "Sec-Fetch-Site": "same-origin"}
    response = studio.client.get("/", headers=headers)
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_no_route_takes_a_form(studio):
    rules = studio.client.application.url_map.iter_rules()
    paths = [rule.rule for rule in rules if "POST" in rule.methods]
    assert "/api/undo" in paths
    for path in paths:
        assert studio.client.post(path, data="{}", content_type="text/plain").status_code == 415


@pytest.mark.parametrize("name", ["../outside.json", "notes.json", "a\0b"])
def test_only_the_bots_intents_files_can_be_changed(studio, name):
    others = [studio.folder.parent / "outside.json", studio.folder / "notes.json"]
    for other in others:
        other.write_bytes(studio.file.read_bytes())
    studio.post("delete", 400, tag="card", place=studio.place("card") | {"file": name})
    assert {other.read_bytes() for other in others} == {studio.file.read_bytes()}


def test_it_listens_on_loopback(make_bot):
    with local_server(make_bot(), "svm", 0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use_is_named(make_bot):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(FaqbotError, match="--port"),
    ):
        local_server(make_bot(), "svm", taken.getsockname()[1])


def test_a_missing_bot_ends_the_command(cli, tmp_path):
    done = cli("studio", "--bot", tmp_path / "nothing", "--port", 0)
    assert done.returncode == 2
    assert "nothing" in done.stderr
    assert "Traceback" not in done.stderr

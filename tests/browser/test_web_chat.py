import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from faqbot.store import open_store
from tests.browser.processes import running

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

MARKUP = "<img src=x onerror=alert(1)> <b>bold</b>"
PHONE = {"viewport": {"width": 320, "height": 560}, "is_mobile": True, "has_touch": True}
BLOCK_STORAGE = """for (const name of ["sessionStorage", "localStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } })"""

ENGLISH = [
    {
        "tag": "hours",
        "title": "Opening hours",
        "patterns": ["When are you open?", "help"],
        "responses": ["From 9 to 18. More?"],
        "context_set": "hours",
    },
    {
        "tag": "more",
        "patterns": ["yes"],
        "responses": ["Not on Sunday."],
        "context_filter": "hours",
    },
    {
        "tag": "card",
        "title": "Library card",
        "patterns": ["How do I get a card?", "help"],
        "responses": ["See https://library.example/card. &lt;b&gt;Free&lt;/b&gt; " + "o" * 90],
        "buttons": [
            {"title": "The form", "url": "https://library.example/form"},
            {"title": "When to come", "tag": "hours"},
        ],
    },
]
ARABIC = [{"tag": "wifi", "patterns": ["هل يوجد واي فاي؟"], "responses": ["WiFi متاح في كل مكان."]}]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("web-chat")


@pytest.fixture(scope="module")
def sites(folder):
    """Two other sites, of which the bot lists the first. `localhost` is not the bot's site."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder / "site")
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), handler) for _ in range(2)]
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    yield [f"http://localhost:{server.server_port}" for server in servers]
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
def url(browser, folder, sites):
    for name in ("intents", "documents", "site"):
        (folder / name).mkdir()
    for language, intents in (("en", ENGLISH), ("ar", ARABIC)):
        written = json.dumps({"language": language, "intents": intents})
        (folder / "intents" / f"{language}.json").write_text(written)
    (folder / "documents" / "history.md").write_text(
        "# History\n\nThe museum was founded in 1964. Its roof is made of copper.\n"
    )
    settings = {"FAQBOT_ALLOWED_ORIGINS": sites[0], "FAQBOT_RATE_LIMIT": "0"}
    with running("serve", folder, FAQBOT_BACKEND="hybrid", ready="/healthz", **settings) as address:
        policy = f"default-src 'none'; script-src {address}; frame-src {address}"
        (folder / "site" / "index.html").write_text(
            f'<!doctype html><html lang="en">'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
            f'<script src="{address}/embed.js"></script><h1>A site</h1>'
        )
        yield address


def say(chat, text):
    """Types `text`, and returns the turn that answers it."""
    answers = chat.locator(".turn.bot, .turn.failure")
    expect(answers.first).to_be_visible()
    place = answers.count()
    chat.get_by_role("textbox").fill(text)
    chat.get_by_role("textbox").press("Enter")
    expect(answers.nth(place)).to_be_visible()
    return answers.nth(place)


def test_a_conversation_keeps_its_context_over_a_reload_until_it_is_restarted(visit, url):
    page = visit(url)
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    expect(say(page, "When are you open?")).to_contain_text("From 9 to 18.")
    page.reload()
    expect(page.get_by_role("log")).to_contain_text("From 9 to 18.")
    expect(say(page, "yes")).to_contain_text("Not on Sunday.")
    page.get_by_role("button", name="New conversation").click()
    expect(say(page, "yes")).not_to_contain_text("Not on Sunday.")
    assert page.context.cookies() == []
    assert hosts == {url.removeprefix("http://")}


def test_did_you_mean_lists_each_option_once_as_a_button(visit, url):
    page = visit(url)
    turn = say(page, "help")
    expect(turn.get_by_role("button")).to_have_count(2)
    expect(turn.locator(".bubble")).not_to_contain_text("Opening hours")
    turn.get_by_role("button", name="Opening hours").click()
    expect(page.locator(".bot").last).to_contain_text("From 9 to 18.")


def test_text_stays_text_links_are_links_and_all_fits_a_phone(visit, url):
    page = visit(url, **PHONE)
    turn = say(page, "How do I get a card?")
    links = turn.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
    assert links == ["https://library.example/card", "https://library.example/form"]
    expect(turn).to_contain_text("<b>Free</b>")
    say(page, MARKUP)
    expect(page.locator(".asker").last).to_contain_text(MARKUP)
    assert page.locator(".log img, .log b").count() == 0
    assert page.get_by_role("log").evaluate("log => log.scrollWidth") <= 320
    expect(page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("(see https://a.example/x_(y)).", ["https://a.example/x_(y)"]),
        ("www.a.example, or desk@a.example.", ["https://www.a.example", "mailto:desk@a.example"]),
        ("በhttps://a.example/x። ቀጥሎ", ["https://a.example/x"]),
        ("زر https://a.example/x، ثم", ["https://a.example/x"]),
        ("javascript:alert(1) data:text/html,x https://", []),
    ],
)
def test_where_a_link_ends(page_with_modules, text, links):
    found = page_with_modules.evaluate(
        """async text => {
          const [line] = (await import("/static/text.js")).paragraphs(text, "example");
          const links = [...line.querySelectorAll("a")];
          return [line.textContent, links.map(link => link.getAttribute("href"))];
        }""",
        text,
    )
    assert found == [text, links]


@pytest.fixture(scope="module")
def page_with_modules(browser, url):
    with browser.new_page() as page:
        page.goto(url)
        yield page


def test_the_page_follows_the_language_and_arabic_runs_right_to_left(visit, url):
    page = visit(url, locale="am-ET")
    expect(page.locator(".bot")).to_be_visible()
    line = say(page, "هل يوجد واي فاي؟").locator("p")
    expect(line).to_have_css("direction", "rtl")
    expect(page.get_by_role("button", name="إرسال")).to_be_visible()
    expect(say(page, "When are you open?").locator("p")).to_have_css("direction", "ltr")
    expect(page.locator("html")).to_have_attribute("dir", "ltr")


def test_a_document_answer_is_marked_and_can_be_called_unhelpful(visit, url, folder, monkeypatch):
    page = visit(url)
    turn = say(page, "When was the museum founded?")
    expect(turn.locator("mark")).to_contain_text("1964")
    expect(turn).to_contain_text("History")
    turn.get_by_role("button", name="Not helpful").click()
    expect(turn).to_contain_text("Thank you")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    history = open_store(folder).history
    for _ in range(300):  # the server writes its history in batches
        if found := [asked.text for asked in history.to_review() if asked.reason == "unhelpful"]:
            break
        page.wait_for_timeout(200)
    assert found == ["When was the museum founded?"]


def test_a_message_sent_offline_can_be_tried_again(visit, url):
    page = visit(url)
    expect(page.locator(".bot")).to_be_visible()
    page.context.set_offline(True)
    expect(say(page, "When are you open?")).to_contain_text("Check your connection")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".bot").last).to_contain_text("From 9 to 18.")
    expect(page.locator(".asker")).to_have_count(1)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_overlong_message_goes_back_into_the_box(visit, url):
    page = visit(url)
    expect(say(page, "word " * 20_000 + "end")).to_contain_text("too long")
    assert page.get_by_role("textbox").input_value().endswith("word end")


def test_embedded_in_a_listed_site_it_needs_no_cookie_and_no_storage(visit, url, sites):
    page = visit(sites[0], before=BLOCK_STORAGE)
    launcher = page.get_by_role("button", name="Ask a question")
    launcher.click()
    chat = page.frame_locator("iframe")
    say(chat, "When are you open?")
    expect(say(chat, "yes")).to_contain_text("Not on Sunday.")
    chat.get_by_role("textbox").press("Escape")
    expect(page.locator("iframe")).to_be_hidden()
    expect(launcher).to_be_focused()
    assert page.context.cookies() == []


def test_a_site_that_is_not_listed_cannot_show_it(visit, url, sites):
    page = visit(sites[1])
    with page.expect_event("requestfailed") as refused:
        page.get_by_role("button", name="Ask a question").click()
    assert "BLOCKED_BY_RESPONSE" in refused.value.failure

"""A Bot API that refuses what the real one refuses, and the updates that Telegram delivers."""

import itertools
import re
import time

from tests.fakes.service import FakeService, Refusal, units

TOKEN = "7001:AAF-telegram-token-93c2"
SECRET = "telegram-secret_77aa"
HEADERS = {"X-Telegram-Bot-Api-Secret-Token": SECRET, "Content-Type": "application/json"}

_numbers = itertools.count(1000)


def telegram_error(status, description="Refused", **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Refusal(status, body | ({"parameters": parameters} if parameters else {}))


class FakeTelegram(FakeService):
    def __init__(self):
        super().__init__()
        self.webhook = None
        self.updates, self.answered_presses = [], []
        self.environment = {
            "TELEGRAM_TOKEN": TOKEN,
            "TELEGRAM_SECRET": SECRET,
            "TELEGRAM_API_URL": self.address,
        }

    def handle(self, call):
        token, _, method = call.path.removeprefix("/bot").partition("/")
        if token != TOKEN:
            raise telegram_error(401, "Unauthorized")
        methods = {
            "getMe": lambda _: {"id": 7001, "is_bot": True, "username": "library_bot"},
            "sendMessage": self.send,
            "answerCallbackQuery": self.answer_press,
            "setWebhook": self.set_webhook,
            "getUpdates": self.get_updates,
        }
        return {"ok": True, "result": methods[method](call.body)}

    def require(self, condition, rule):
        if not condition:
            self.violations.append(rule)
            raise telegram_error(400, f"Bad Request: {rule}")

    def send(self, body):
        self.require(set(body) <= {"chat_id", "text", "reply_markup"}, "can't parse entities")
        self.require(body["text"].strip(), "message text is empty")
        self.require(units(body["text"]) <= 4096, "message is too long")
        for row in body.get("reply_markup", {"inline_keyboard": []})["inline_keyboard"]:
            for button in row:
                self.require(button["text"] and len(button) == 2, "a button does one thing")
                if "url" in button:
                    self.require(re.match(r"https?://\S+\.\S", button["url"]), "wrong HTTP URL")
                else:
                    size = len(button["callback_data"].encode())
                    self.require(1 <= size <= 64, "BUTTON_DATA_INVALID")
        self.deliver(str(body["chat_id"]), body)
        return {"message_id": next(_numbers)}

    def answer_press(self, body):
        self.answered_presses.append(body["callback_query_id"])
        if body["callback_query_id"].startswith("old"):
            raise telegram_error(400, "Bad Request: query is too old")
        return True

    def set_webhook(self, body):
        self.require(body["url"].startswith("https://"), "an HTTPS URL must be provided")
        self.require(re.fullmatch(r"[\w-]{1,256}", body["secret_token"]), "secret token")
        self.webhook = body
        return True

    def get_updates(self, body):
        if self.webhook:
            raise telegram_error(409, "Conflict: can't use getUpdates while webhook is active")
        self.require(body.get("timeout", 0) > 0, "short polling is for tests only")
        while self.updates and self.updates[0]["update_id"] < body.get("offset", 0):
            self.updates.pop(0)
        if not self.updates:
            time.sleep(0.1)
        return self.updates[:100]


def update(user, text=None, kind="message", chat_type="private", **more):
    content = {
        "message_id": 1,
        "date": int(time.time()),
        "chat": {"id": int(user), "type": chat_type},
        "from": {"id": int(user), "is_bot": False, "language_code": "en"},
    }
    return {"update_id": next(_numbers), kind: content | ({"text": text} if text else {}) | more}


def press(user, data, query="fresh"):
    """Without `message`, as Telegram sends it when that is old."""
    content = {"id": f"{query}{user}", "from": {"id": int(user)}, "data": data}
    return {"update_id": next(_numbers), "callback_query": content}

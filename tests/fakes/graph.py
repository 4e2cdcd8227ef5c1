"""A Graph API that refuses what the real one refuses, and the events that Messenger delivers."""

import hmac
import json
import time
import uuid

from tests.fakes.service import FakeService, Refusal, units

VERIFY_TOKEN = "verify-me/9f2+c"
APP_SECRET = "app-secret-5b1e77"
PAGE_TOKEN = "EAAB-page-token-41d0"
PAGE = "900"
INBOX_APP = 263902037430900


def graph_error(code, subcode=None, status=400, message="Refused", **more):
    error = {"message": message, "type": "OAuthException", "code": code, "fbtrace_id": "A1"}
    return Refusal(
        status, {"error": error | more | ({"error_subcode": subcode} if subcode else {})}
    )


class FakeGraph(FakeService):
    def __init__(self):
        super().__init__()
        self.token, self.may_read_page = PAGE_TOKEN, True
        self.profile, self.subscribed = {}, []
        self.silently_drops = {"greeting"}
        self.environment = {
            "VERIFY_TOKEN": VERIFY_TOKEN,
            "APP_SECRET": APP_SECRET,
            "PAGE_ACCESS_TOKEN": PAGE_TOKEN,
            "GRAPH_API_URL": f"{self.address}/v26.0",
        }

    def handle(self, call):
        token = call.headers.get("Authorization", "").removeprefix("Bearer ")
        if token != self.token:
            raise graph_error(190, 460, message=f"Malformed access token {token}")
        proof = hmac.new(APP_SECRET.encode(), token.encode(), "sha256").hexdigest()
        self.require(call.query.get("appsecret_proof") == proof, "Invalid appsecret_proof")
        match call.method, call.path.replace(f"/{PAGE}", "/me").removeprefix("/v26.0"):
            case "POST", "/me/messages":
                return self.send(call.body)
            case "GET", "/me" if not self.may_read_page:
                raise graph_error(10, message="This endpoint requires pages_read_engagement")
            case "GET", "/me":
                return {"id": PAGE, "name": "Town Library"}
            case "POST", "/me/subscribed_apps":
                self.subscribed = call.body["subscribed_fields"].split(",")
                return {"success": True}
            case "POST", "/me/messenger_profile":
                return self.set_profile(call.body)
            case "GET", "/me/messenger_profile":
                fields = call.query["fields"].split(",")
                return {"data": [{k: v for k, v in self.profile.items() if k in fields}]}
        return self.require(False, f"Unknown path {call.path}")

    def require(self, condition, rule):
        if not condition:
            self.violations.append(rule)
            raise graph_error(100, message=rule)

    def fits(self, text, limit, what):
        self.require(text.strip() and units(text) <= limit, f"{what} must be 1 to {limit} long")

    def send(self, body):
        message, chat = body["message"], body["recipient"]["id"]
        self.require(set(body) == {"recipient", "messaging_type", "message"}, "Unknown parameter")
        self.require(body["messaging_type"] == "RESPONSE", "Tags are retired")
        self.require(set(message) <= {"text", "attachment", "quick_replies", "metadata"}, "Keys")
        self.require(("text" in message) != ("attachment" in message), "Text or an attachment")
        if "text" in message:
            self.fits(message["text"], 2000, "text")
        else:
            template = message["attachment"]["payload"]
            self.require(template["template_type"] == "button", "Unknown template")
            self.fits(template["text"], 640, "template text")
            self.require(1 <= len(template["buttons"]) <= 3, "One to three buttons")
            for button in template["buttons"]:
                self.fits(button["title"], 20, "button title")
                self.require(button["url"].startswith(("http://", "https://")), "Invalid URL")
        if "quick_replies" in message:
            self.require(1 <= len(message["quick_replies"]) <= 13, "1 to 13 quick replies")
            for quick in message["quick_replies"]:
                self.require(quick["content_type"] == "text", "content_type")
                self.fits(quick["title"], 20, "quick reply title")
                self.fits(quick["payload"], 1000, "payload")
        self.deliver(chat, message)
        return {"recipient_id": chat, "message_id": f"m_{uuid.uuid4().hex}"}

    def set_profile(self, profile):
        for field, most, key, limit in (
            ("ice_breakers", 4, "question", 80),
            ("persistent_menu", 20, "title", 30),
        ):
            if field in profile:
                self.require("default" in [one["locale"] for one in profile[field]], "No default")
                for locale in profile[field]:
                    self.require(1 <= len(locale["call_to_actions"]) <= most, f"Size of {field}")
                    for action in locale["call_to_actions"]:
                        self.fits(action[key], limit, key)
                        self.fits(action["payload"], 1000, "payload")
        self.require("get_started" in self.profile | profile, "The menu needs Get Started")
        self.profile |= {k: v for k, v in profile.items() if k not in self.silently_drops}
        return {"result": "success"}


def event(user, at=None, **part):
    at = time.time() if at is None else at
    return {"sender": {"id": user}, "recipient": {"id": PAGE}, "timestamp": int(at * 1000)} | part


def message(user, text=None, at=None, **more):
    content = {"mid": f"m_{uuid.uuid4().hex}"} | ({"text": text} if text else {}) | more
    return event(user, at, message=content)


def postback(user, payload, at=None):
    return event(user, at, postback={"title": "Tapped", "payload": payload})


def echo(user, at=None, **more):
    reply = message(PAGE, "We will look into it.", at, is_echo=True, **more)
    return reply | {"recipient": {"id": user}}


def delivery(*events, field="messaging"):
    return {"object": "page", "entry": [{"id": PAGE, "time": 1, field: [one]} for one in events]}


def signed(value):
    """The body as Meta writes it, with its headers."""
    body = value if isinstance(value, bytes) else json.dumps(value).replace("/", "\\/").encode()
    signature = hmac.new(APP_SECRET.encode(), body, "sha256").hexdigest()
    return body, {"X-Hub-Signature-256": f"sha256={signature}", "Content-Type": "application/json"}

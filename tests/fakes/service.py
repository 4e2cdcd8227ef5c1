"""What the fakes of outside services share: a server on loopback, a ledger, and scripted faults."""

import json
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: object
    body: object


class Refusal(Exception):
    def __init__(self, status, body):
        self.status, self.body = status, body


def units(text):
    return len(text.encode("utf-16-le")) // 2


class FakeService:
    """`faults[chat]` lists what happens to that chat's next sends: a Refusal, or a function.

    `outage` is a Refusal for every send. `violations` lists the calls that broke the rules.
    """

    def __init__(self, tls=None):
        self.sent = defaultdict(list)
        self.attempts = defaultdict(list)
        self.faults = defaultdict(list)
        self.outage = None
        self.violations = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def handle(self, call):
        self.deliver("", call.body)
        return {}

    def deliver(self, chat, message):
        self.attempts[chat].append(time.monotonic())
        fault = self.outage or (self.faults[chat].pop(0) if self.faults[chat] else None)
        if isinstance(fault, Refusal):
            raise Refusal(fault.status, fault.body)
        if fault:
            fault()
        self.sent[chat].append(message)

    def texts(self, chat):
        return [message.get("text") for message in self.sent[str(chat)]]


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def respond(self):
        length = int(self.headers.get("Content-Length", 0))
        raw = self.rfile.read(length)
        if len(raw) < length:
            return
        url = urlsplit(self.path)
        body = json.loads(raw) if self.headers.get("Content-Type") == "application/json" else None
        call = Call(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        try:
            status, answer = 200, self.server.fake.handle(call)
        except Refusal as refusal:
            status, answer = refusal.status, refusal.body
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            self.server.fake.violations.append(f"malformed call: {error!r}")
            status, answer = 400, {}
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass

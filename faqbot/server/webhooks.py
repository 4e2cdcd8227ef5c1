"""The platforms' webhooks: verify, store, and only then say 200."""

from functools import partial

from flask import Blueprint, Response, request
from werkzeug.exceptions import Forbidden, NotFound

from faqbot.channels import PLATFORMS
from faqbot.channels.json_fields import parse_json
from faqbot.channels.protocol import Platform
from faqbot.server.bodies import read_authentic_body
from faqbot.server.service import Service

BODY_LIMIT = 5 * 2**20  # Messenger may batch 1,000 events


def webhooks(service: Service) -> Blueprint:
    routes = Blueprint("webhooks", __name__)

    def webhook(platform: Platform) -> Response:
        channel = service.channels.get(platform.name)
        if channel is None:
            needed = ", ".join(platform.secrets)
            raise NotFound(f"{platform.name.title()} is off. It needs {needed}.")
        if request.method != "POST":
            challenge = channel.handshake(request.args)
            if challenge is None:
                raise Forbidden("This is not a verification request with the right token.")
            return Response(challenge, mimetype="text/plain")
        body = read_authentic_body(BODY_LIMIT, partial(channel.is_authentic, request.headers))  # type: ignore[arg-type]
        if body is None:
            raise Forbidden("The signature or secret is missing or wrong.")
        service.receive(channel, channel.events(parse_json(body)))
        return Response("EVENT_RECEIVED", mimetype="text/plain")

    for platform in PLATFORMS:
        routes.add_url_rule(
            platform.route, platform.name, partial(webhook, platform), methods=["GET", "POST"]
        )
    return routes

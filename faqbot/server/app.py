"""The Flask app: its pages, its headers, and how it refuses."""

import logging
import os
from contextlib import suppress

from flask import Flask, Response, request, send_file
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import HTTPException, NotFound, ServiceUnavailable, Unauthorized
from werkzeug.middleware.proxy_fix import ProxyFix

from faqbot.channels.json_fields import same_secret
from faqbot.server.bodies import json_response
from faqbot.server.chat import chat_api
from faqbot.server.rate_limits import ChatLimits
from faqbot.server.service import Service
from faqbot.server.webhooks import webhooks
from faqbot.store import StoreError
from faqbot.web_chat import STATIC, embed_script, static_routes

log = logging.getLogger(__name__)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'"
)


def create_app(service: Service, limits: ChatLimits) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.register_blueprint(static_routes("/static"))
    app.register_blueprint(webhooks(service))
    app.register_blueprint(chat_api(service, limits))
    app.add_url_rule("/", "page", lambda: send_file(STATIC / "index.html"))
    app.add_url_rule("/embed.js", "embed", embed_script)
    _add_monitoring(app, service)
    _add_refusals(app, service)
    _add_headers(app, service.settings.allowed_origins)
    proxies = service.settings.proxies
    if proxies := int("DYNO" in os.environ) if proxies is None else proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=proxies, x_proto=proxies)  # type: ignore[method-assign]
    else:
        _add_proxy_warning(app, limits)
    return app


def _add_proxy_warning(app: Flask, limits: ChatLimits) -> None:
    @app.before_request
    def warn_once() -> None:
        if "HTTP_X_FORWARDED_FOR" in request.environ and not limits.has_warned_of_proxy[0]:
            limits.has_warned_of_proxy[0] = True
            log.warning(
                "Requests carry X-Forwarded-For, but `proxies` is 0, so all who come through a "
                "proxy count as one address. Behind one, set FAQBOT_PROXIES=1."
            )


def _add_monitoring(app: Flask, service: Service) -> None:
    @app.get("/healthz")
    def health() -> Response:
        service.check()
        return json_response({"status": "ok"})

    @app.get("/metrics")
    def metrics() -> Response:
        token = service.settings.metrics_token.get_secret_value()
        if not token:
            raise NotFound("Metrics are off. Set FAQBOT_METRICS_TOKEN.")
        if not same_secret(getattr(request.authorization, "token", None), token):
            challenge = WWWAuthenticate("bearer")
            raise Unauthorized(
                "Send Authorization: Bearer and the token.", www_authenticate=challenge
            )
        from faqbot.server.metrics import Metrics

        with suppress(StoreError):  # a full disk is when metrics are most wanted
            service.recorder.flush()
        return Response(Metrics(service.store).as_text(), mimetype="text/plain; version=0.0.4")


def _add_refusals(app: Flask, service: Service) -> None:
    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        response = json_response({"error": error.description}, error.code or 500)
        response.headers.extend(h for h in error.get_headers() if h[0] != "Content-Type")
        service.recorder.count("refusals", str(error.code))
        return response

    @app.errorhandler(StoreError)
    def unavailable(error: StoreError) -> Response:
        log.error("%s", error)
        return refuse(
            ServiceUnavailable("The database is not available. Try again.", retry_after=5)
        )


def _add_headers(app: Flask, origins: tuple[str, ...]) -> None:
    always = {
        "Content-Security-Policy": " ".join([_POLICY, *origins]),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
    }

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.extend(always)
        if request.is_secure:
            response.headers["Strict-Transport-Security"] = "max-age=31536000"
        if request.path.startswith("/api/"):
            response.headers.extend({"Cache-Control": "no-store", "Vary": "Origin"})
            if origins and request.origin in origins:
                response.headers.extend(
                    {
                        "Access-Control-Allow-Origin": request.origin,
                        "Access-Control-Allow-Methods": "POST",
                        "Access-Control-Allow-Headers": "Content-Type",
                        "Access-Control-Expose-Headers": "Retry-After",
                        "Access-Control-Max-Age": "7200",
                    }
                )
        return response

"""The studio's Flask app: its pages, and how it words a refusal."""

import mimetypes
from pathlib import Path

from flask import Flask
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from faqbot.content.editor import ChangedMeanwhile
from faqbot.errors import FaqbotError, located
from faqbot.studio.edit_routes import edit_routes
from faqbot.studio.try_routes import try_routes
from faqbot.studio.view_routes import view_routes
from faqbot.studio.workspace import Workspace
from faqbot.web_chat import static_routes

LARGEST_REQUEST = 16 * 2**20


def create_app(workspace: Workspace) -> Flask:
    # Windows may list .js as text/plain, which browsers refuse for a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(static_routes("/chat"))
    for routes in (view_routes, edit_routes, try_routes):
        app.register_blueprint(routes(workspace), url_prefix="/api")

    @app.errorhandler(FaqbotError)
    def refuse(error: FaqbotError) -> ResponseReturnValue:
        file = workspace.name_of(error.file) if isinstance(error.file, Path) else error.file
        file = None if error.file == workspace.path and workspace.path.is_dir() else file
        message = error.message if file else error.message[:1].upper() + error.message[1:]
        status = 409 if isinstance(error, ChangedMeanwhile) else 400
        return {"error": located(message, file, error.line)}, status

    @app.errorhandler(ValidationError)
    def refuse_malformed(error: ValidationError) -> ResponseReturnValue:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "The request"
        return {"error": f"{field}: {problem['msg']}."}, 400

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> ResponseReturnValue:
        return {"error": error.description}, error.code or 500

    return app

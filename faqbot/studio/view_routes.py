"""The routes that show the bot: its intents, review list, traffic and findings."""

from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import Any

from flask import Blueprint, request

from faqbot.evaluate.checks import check, level
from faqbot.evaluate.expectations import expectations_file, run_expectations
from faqbot.studio.review import QUESTIONS_READ, groups_of
from faqbot.studio.workspace import Workspace

Json = dict[str, Any]

_MOST_DAYS = 366


def view_routes(workspace: Workspace) -> Blueprint:
    routes = Blueprint("view", __name__)

    @routes.get("/bot")
    def bot() -> Json:
        files = [
            asdict(file) | {"file": workspace.name_of(file.file)}
            for file in workspace.editor.read_all()
        ]
        return {"name": workspace.path.resolve().name, "files": files, "undo": workspace.undoable}

    @routes.get("/findings")
    def findings() -> Json:
        found = [
            asdict(finding) | {"file": workspace.name_of(finding.file), "level": level(finding)}
            for finding in check(workspace.bot())
        ]
        return {"findings": sorted(found, key=lambda finding: finding["level"] != "error")}

    @routes.get("/tests")
    def tests() -> Json:
        file = expectations_file(workspace.path)
        outcomes = run_expectations(workspace.bot(), file) if file.exists() else []
        failed = [
            {"file": workspace.name_of(file), "got": outcome.got} | asdict(outcome.expectation)
            for outcome in outcomes
            if not outcome.passed
        ]
        return {"count": len(outcomes), "failed": failed}

    @routes.get("/waiting")
    def waiting() -> Json:
        return {"count": len(workspace.history.to_review(QUESTIONS_READ)), "most": QUESTIONS_READ}

    @routes.get("/inbox")
    def inbox() -> Json:
        questions = workspace.history.to_review(QUESTIONS_READ)
        groups = groups_of(workspace.bot(), questions)
        return {"groups": groups, "questions": len(questions)}

    @routes.get("/overview")
    def overview() -> Json:
        days = min(max(request.args.get("days", 30, int), 1), _MOST_DAYS)
        found, today = workspace.history.overview(days), datetime.now(UTC).date()
        dates = [(today - timedelta(ago)).isoformat() for ago in reversed(range(days))]
        return {
            "days": [_day(date, found.days.get(date, {})) for date in dates],
            "intents": list(found.intents.items()),
            "languages": list(found.languages.items()),
        }

    return routes


def _day(date: str, kinds: dict[str, int]) -> Json:
    missed = {kind: kinds.get(kind, 0) for kind in ("clarify", "fallback")}
    return {"date": date, "answered": sum(kinds.values()) - sum(missed.values()), **missed}

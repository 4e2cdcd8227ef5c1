"""The routes that change the bot's files. Each is one step that can be undone."""

from pathlib import Path
from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel, Field

from faqbot.content.markup import one_line
from faqbot.errors import counted
from faqbot.evaluate.expectations import add_expectation, retag_expectations
from faqbot.studio.workspace import Step, Workspace

Done = dict[str, str]


class Sheet(BaseModel):
    file: str = Field(pattern=r"^[^\x00]+$")


class Place(Sheet):
    """An intent, in its file as the author last saw it."""

    version: str
    index: int


class Review(BaseModel):
    ids: list[str] = []  # the questions that leave the review list
    expect: str | None = None  # a question for `faqbot test`


class Save(Review):
    tag: str = Field(min_length=1)
    fields: dict[str, Any]
    place: Place | None = None  # None for a new intent


class Deletion(BaseModel):
    tag: str
    place: Place


class Lesson(Review):
    texts: list[str] = Field(min_length=1)
    language: str
    tag: str | None  # None for off topic


def edit_routes(workspace: Workspace) -> Blueprint:
    routes, editor = Blueprint("edit", __name__), workspace.editor

    @routes.post("/save")
    def save() -> Done:
        asked = Save.model_validate(request.json)
        place, fields = asked.place, asked.fields | {"tag": asked.tag}
        with workspace.step(f"{'Saved' if place else 'Added'} “{asked.tag}”", asked.ids) as step:
            if place and "tag" in asked.fields:
                rename(step, place, fields)
            elif place:
                step.add(editor.change(Path(place.file), place.version, place.index, fields))
            else:
                step.add(editor.add(fields))
            if asked.expect:
                step.add(add_expectation(workspace.path, asked.expect, asked.tag))
        return {"done": step.name}

    def rename(step: Step, place: Place, fields: dict[str, Any]) -> None:
        tags = editor.tags()
        for change in editor.rename(Path(place.file), place.version, place.index, fields):
            step.add(change)
        for gone in tags - editor.tags():
            step.add(retag_expectations(workspace.path, gone, one_line(fields["tag"])))

    @routes.post("/delete")
    def delete() -> Done:
        asked = Deletion.model_validate(request.json)
        with workspace.step(f"Deleted “{asked.tag}”") as step:
            step.add(editor.delete(Path(asked.place.file), asked.place.version, asked.place.index))
        return {"done": step.name}

    @routes.post("/convert")
    def convert() -> Done:
        file = Sheet.model_validate(request.json).file
        with workspace.step(f"Converted {file}") as step:
            step.add(editor.convert(Path(file)))
        return {"done": step.name}

    @routes.post("/teach")
    def teach() -> Done:
        asked = Lesson.model_validate(request.json)
        what = counted(len(asked.texts), "question")
        name = f"Added {what} to “{asked.tag}”" if asked.tag else f"Marked {what} as off topic"
        with workspace.step(name, asked.ids) as step:
            if asked.tag:
                step.add(editor.add_patterns(asked.tag, asked.language, asked.texts))
            else:
                step.add(editor.add_off_topic(asked.language, asked.texts))
            if asked.expect:
                step.add(add_expectation(workspace.path, asked.expect, asked.tag))
        return {"done": step.name}

    @routes.post("/dismiss")
    def dismiss() -> Done:
        ids = Review.model_validate(request.json).ids
        with workspace.step(f"Dismissed {counted(len(ids), 'question')}", ids) as step:
            return {"done": step.name}

    @routes.post("/undo")
    def undo() -> Done:
        request.get_json()  # refuses a form, which another site could post
        return {"done": f"Undone: {workspace.undo()}"}

    return routes

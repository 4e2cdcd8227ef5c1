"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

HERE = Path()

BotPath = Annotated[Path, typer.Option("--bot", help="A bot folder, or one intents file.")]
Backend = Annotated[
    str | None, typer.Option(help="hybrid, svm, nb, dnn or transformer. Overrides the setting.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]

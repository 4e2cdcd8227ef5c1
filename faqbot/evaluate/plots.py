"""The report's plots, as the points and cells that its template draws."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from faqbot.evaluate.tables import Json

MATRIX_INTENTS = 16


@dataclass(frozen=True)
class Point:
    x: float  # both from 0 to 1
    y: float
    radius: float = 0
    remark: str = ""


@dataclass(frozen=True)
class Plot:
    title: str
    reading: str  # how to read it
    x_label: str
    y_label: str
    lines: Sequence[Sequence[Point]]  # one for each backend
    diagonal: bool = False

    @property
    def y_from(self) -> float:
        """As high as round ticks allow, so that differences show."""
        lowest = min(point.y for line in self.lines for point in line)
        return 0 if self.diagonal else max(start for start in (0, 0.5, 0.75) if start <= lowest)


@dataclass(frozen=True)
class Cell:
    count: int
    share: float  # of its row's questions


def plots(measured: Json) -> list[Plot]:
    def lines(key: str, point: Callable[[Json], Point]) -> list[list[Point]]:
        return [
            [point(row) for row in result[key] if row["accuracy"] is not None]
            for result in measured["results"]
        ]

    def bin_point(row: Json) -> Point:
        radius = 2 + 7 * (row["questions"] / measured["questions"]) ** 0.5
        return Point(row["confidence"], row["accuracy"], radius, f"of {row['questions']} questions")

    found = [
        Plot(
            "Reliability",
            "On the dashed line, confidence is the true chance of being right. "
            "Below it, the bot is too sure. Larger dots hold more questions.",
            "Confidence",
            "Best intent is right",
            lines("reliability", bin_point),
            diagonal=True,
        ),
        Plot(
            "Coverage against accuracy",
            "Answering only the surest questions makes more of the answers right. "
            "The caution setting moves the bot along this line.",
            "Questions answered, surest first",
            "Answers that are right",
            lines("coverage", lambda row: Point(row["coverage"], row["accuracy"])),
        ),
        Plot(
            "Learning curve",
            "Where the line still rises at its end, writing more patterns will help.",
            "Patterns trained on",
            "Accuracy",
            lines("learning_curve", lambda row: Point(row["percent"] / 100, row["accuracy"], 3.5)),
        ),
    ]
    return [plot for plot in found if any(plot.lines)]


def confusion_matrix(result: Json) -> dict[str, list[Cell]]:
    """The rows of the intents in the commonest confusions. The columns are in the same order."""
    counts = Counter({(c["tag"], c["taken_for"]): c["count"] for c in result["confusions"]})
    tags = list(dict.fromkeys(tag for pair in counts for tag in pair))[:MATRIX_INTENTS]
    asked = {score["tag"]: score["questions"] for score in result["intents"]}
    for score in result["intents"]:
        counts[score["tag"], score["tag"]] = round(score["recall"] * score["questions"])
    return {
        tag: [Cell(counts[tag, other], counts[tag, other] / asked.get(tag, 1)) for other in tags]
        for tag in tags
    }

"""An evaluation as tables of text, the same in the terminal and in the report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from faqbot.evaluate.metrics import LABELS

NOISE_LABELS = {
    "misspelling": "Common misspelling",
    "edit": "Random edit",
    "keyboard": "Neighbouring key",
}

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[int]  # the columns of figures


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def headline(measured: Json) -> str:
    off_topic = f", {measured['off_topic']:,} off topic" if measured["off_topic"] else ""
    return f"{measured['method']}: {measured['questions']:,} questions{off_topic}"


def comparisons(results: Sequence[Json]) -> Iterator[Table]:
    """The backends side by side."""
    names = [result["backend"] for result in results]

    def table(title: str, rows: Mapping[str, Sequence[float | None]]) -> Table:
        shown = [[label, *map(percent, row)] for label, row in rows.items() if row[0] is not None]
        return Table(title, ["", *names], shown, range(1, len(names) + 1))

    yield table("Scores, %", {label: [r[key] for r in results] for key, label in LABELS.items()})
    languages = list(results[0]["languages"])
    typed = {"As typed": results} | {
        NOISE_LABELS[kind]: [r["noise"][kind] for r in results] for kind in results[0]["noise"]
    }
    if languages and (len(languages) > 1 or len(typed) > 1):
        rows = {
            f"{code}: {label}" if languages[1:] else label: [r["languages"][code] for r in row]
            for code in languages
            for label, row in typed.items()
        }
        noise = "with one typing error in every question" if len(typed) > 1 else "by language"
        yield table(f"Accuracy {noise}, %", rows)


def learning_curves(results: Sequence[Json]) -> Iterator[Table]:
    if curves := {r["backend"]: r["learning_curve"] for r in results if r["learning_curve"]}:
        rows = [
            [f"{points[0]['percent']}%", *(percent(point["accuracy"]) for point in points)]
            for points in zip(*curves.values(), strict=True)
        ]
        title = "Accuracy by the share of the patterns trained on, %"
        yield Table(title, ["", *curves], rows, range(1, len(curves) + 1))


def confused_pairs(result: Json, most: int) -> Table:
    rows = [
        [pair["tag"], pair["taken_for"], str(pair["count"]), pair["example"]]
        for pair in result["confusions"][:most]
    ]
    header = ["Intent", "Taken for", "Times", "Example"]
    return Table(f"Most confused pairs: {result['backend']}", header, rows, [2])


def intent_scores(result: Json) -> Table:
    rows = [
        [s["tag"], str(s["questions"]), *(percent(s[k]) for k in ("precision", "recall", "f1"))]
        for s in result["intents"]
    ]
    header = ["Intent", "Questions", "Precision", "Recall", "F1"]
    return Table("Every intent, weakest first", header, rows, range(1, 5))


def document_qa_scores(rows: Sequence[Json]) -> Table:
    """One column for each file and reader."""

    def cell(value: Any) -> str:
        return f"{value:.4g}" if isinstance(value, float) else "–" if value is None else str(value)

    names = dict.fromkeys(name for row in rows for name in row)
    header, *body = [[name, *(cell(row.get(name)) for row in rows)] for name in names]
    return Table("Answers from documents", header, body, range(1, len(rows) + 1))

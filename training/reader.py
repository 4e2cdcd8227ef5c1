"""Trains the shipped reader's head, and calibrates the three kinds of reader."""

from pathlib import Path

from faqbot.documents.reader.readers import CALIBRATION, SHIPPED, load_reader
from faqbot.documents.reader.train.calibration import calibrate
from faqbot.documents.reader.train.corpus import Data, read_data
from faqbot.documents.reader.train.pipeline import train_reader
from faqbot.settings import Settings

SQUAD_SETS = (
    *("amqa", "arcd", "squad-it", "tydi-en"),
    *(f"xquad-{code}" for code in ("ar", "de", "en", "es", "ro", "ru", "tr")),
)
OFF_TOPIC_SETS = ("clinc150", "massive-it", "injongo-am", "arbanking77")
HANDBOOKS = Path(__file__).with_name("handbooks")
HANDBOOK_REPEATS = 3
EPOCHS = 5
CALIBRATIONS = {
    "default": CALIBRATION,
    "none": "calibration-none.json",
    "distilbert/distilbert-base-cased-distilled-squad": "calibration-checkpoint.json",
}


def make_head(data: Path) -> None:
    train_reader(_corpus(data), SHIPPED, EPOCHS, Settings(), print)


def make_calibrations(data: Path) -> None:
    corpus = _corpus(data)
    for name, file in CALIBRATIONS.items():
        settings = Settings(reader=name)
        calibrate(load_reader(settings), corpus, settings).write(SHIPPED / file)


def _corpus(data: Path) -> Data:
    return read_data(
        [data / "qa" / "train" / f"{name}.json" for name in SQUAD_SETS]
        + HANDBOOK_REPEATS * sorted(HANDBOOKS.glob("train-*.json")),
        sorted(HANDBOOKS.glob("held-*.json")),
        [data / "intents" / name / "train-10.json" for name in OFF_TOPIC_SETS],
    )

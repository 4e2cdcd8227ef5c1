"""Trains the shipped reader's head."""

from pathlib import Path

from faqbot.documents.reader.readers import SHIPPED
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
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def make_head(data: Path) -> None:
    train_reader(read_corpus(data), SHIPPED, EPOCHS, Settings(encoder=ENCODER), print)


def read_corpus(data: Path) -> Data:
    return read_data(
        [data / "qa" / "train" / f"{name}.json" for name in SQUAD_SETS]
        + HANDBOOK_REPEATS * sorted(HANDBOOKS.glob("train-*.json")),
        sorted(HANDBOOKS.glob("held-*.json")),
        [data / "intents" / name / "train-10.json" for name in OFF_TOPIC_SETS],
    )

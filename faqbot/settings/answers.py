"""How the bot classifies a question and reads documents, and when it answers."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path
from pydantic import AfterValidator, Field, PositiveInt

from faqbot.settings.group import Group, Several

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class AnswerSettings(Group):
    backend: Annotated[str, AfterValidator(str.lower)] = "hybrid"
    encoder: str = DEFAULT_ENCODER
    # "default", "none", a folder that `faqbot train-reader` wrote, or an extractive checkpoint.
    reader: str = Field("default", min_length=1)
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("faqbot"))
    caution: float = Field(0.5, ge=0, le=1)
    context_minutes: float = Field(20, gt=0)
    synonyms: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    noised_copies: int = Field(0, ge=0, le=10)
    max_message_length: PositiveInt = 5000
    handoff_contact: str = ""

    dnn_layers: Several[PositiveInt] = (128, 64)
    dnn_activation: Literal["relu", "sigmoid", "tanh", "linear"] = "relu"
    dnn_dropout: float = Field(0.2, ge=0, lt=1)
    dnn_learning_rate: float = Field(1e-4, gt=0)
    dnn_epochs: PositiveInt = 150
    dnn_batch_size: PositiveInt | None = None
    dnn_seed: int = Field(0, ge=0, lt=2**31)

    transformer_epochs: PositiveInt | None = None
    transformer_learning_rate: float = Field(1e-4, gt=0)
    transformer_batch_size: PositiveInt = 32
    transformer_seed: int = Field(0, ge=0, lt=2**31)

"""How the bot classifies a question and reads documents, and when it answers."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path
from pydantic import AfterValidator, Field, PositiveInt

from faqbot.settings.group import Group, Several

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"


class AnswerSettings(Group):
    backend: Annotated[str, AfterValidator(str.lower)] = Field(
        "hybrid",
        description="What ranks the intents: `hybrid`, `svm`, `nb`, `dnn` or `transformer`.",
    )
    encoder: str = Field(
        DEFAULT_ENCODER,
        description="A Hugging Face name, or a checkpoint's folder, relative to the bot.",
    )
    reader: str = Field(
        "default",
        min_length=1,
        description="What finds the answer in a passage: `default`, `none`, an extractive "
        "checkpoint, or a folder that `faqbot train-reader` wrote.",
    )
    cache_dir: Path = Field(
        default_factory=lambda: user_cache_path("faqbot"),
        description="Holds encoders, models and indexes, and is safe to delete. In the file, it "
        "is relative to the bot. Unset: the user's cache folder, such as "
        "`~/.cache/faqbot`.",
    )
    caution: float = Field(
        0.5,
        ge=0,
        le=1,
        description="The confidence that an intent or a quote needs. Lower is eager, higher is "
        "careful.",
    )
    context_minutes: float = Field(
        20, gt=0, description="How long a context lasts after it is set."
    )
    synonyms: dict[str, tuple[str, ...]] = Field(
        default_factory=dict,
        description="Words or phrases that stand for the key, in patterns and questions. File "
        "only.",
    )
    noised_copies: int = Field(
        0,
        ge=0,
        le=10,
        description="Copies of each pattern with a typing error, to train on as well. With "
        "`hybrid`, a copy ranks no better and declines more.",
    )
    max_message_length: PositiveInt = Field(
        5000,
        description="In characters. The bot answers a longer message by asking for a shorter one.",
    )
    handoff_contact: str = Field(
        "",
        description="How to reach a person. A `handoff` intent says it, and two fallbacks in a "
        "row offer it.",
    )

    dnn_layers: Several[PositiveInt] = Field((128, 64), description="Units in each hidden layer.")
    dnn_activation: Literal["relu", "sigmoid", "tanh", "linear"] = Field(
        "relu", description="The hidden layers' activation."
    )
    dnn_dropout: float = Field(0.2, ge=0, lt=1, description="Dropout after each hidden layer.")
    dnn_learning_rate: float = Field(1e-4, gt=0, description="Adam's learning rate.")
    dnn_epochs: PositiveInt = Field(150, description="Passes over the examples.")
    dnn_batch_size: PositiveInt | None = Field(
        None,
        description="Examples in a batch. Unset: 8, or a hundredth of the examples if that is "
        "more.",
    )
    dnn_seed: int = Field(0, ge=0, lt=2**31, description="The random seed of training.")

    transformer_epochs: PositiveInt | None = Field(
        None, description="The most epochs. Unset: 3 to 10, fewer for more patterns."
    )
    transformer_learning_rate: float = Field(
        1e-4, gt=0, description="AdamW's learning rate. Try 0.00004 with a larger encoder."
    )
    transformer_batch_size: PositiveInt = Field(32, description="Examples in a batch.")
    transformer_seed: int = Field(0, ge=0, lt=2**31, description="The random seed of training.")

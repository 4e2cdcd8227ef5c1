"""Whether small talk is generated, and by what network."""

from typing import Literal

from pydantic import Field, PositiveInt

from faqbot.settings.group import Group


class SmallTalkTraining(Group):
    """A change to any of these needs a new model."""

    small_talk_cell: Literal["gru", "lstm"] = Field(
        "gru", description="The recurrent cell of the encoder and the decoder."
    )
    small_talk_attention: bool = Field(
        True, description="Whether the decoder attends to the message."
    )
    small_talk_units: int = Field(
        128, ge=1, le=2048, description="The size of embeddings and states."
    )
    small_talk_vocabulary: PositiveInt = Field(
        8000, description="Words kept, for messages and for replies."
    )
    small_talk_max_length: int = Field(
        24,
        ge=1,
        le=200,
        description="The most words in a message, and words and marks in a reply. In scripts "
        "without spaces, letters.",
    )
    small_talk_dropout: float = Field(
        0.2, ge=0, lt=1, description="The share of units dropped in training."
    )
    small_talk_learning_rate: float = Field(0.005, gt=0, description="Adam's learning rate.")
    small_talk_epochs: PositiveInt = Field(
        60, description="The most epochs. One has at least 25 batches of 32 pairs."
    )
    small_talk_held_out: float | None = Field(
        None,
        ge=0,
        le=0.5,
        description="The share of messages held out for early stopping; 0 stops on training loss. "
        "Unset: 0.05 from 10,000 pairs on, else 0.",
    )
    small_talk_seed: int = Field(
        0, ge=0, lt=2**31, description="The same seed gives the same model on one machine."
    )


class SmallTalkSettings(SmallTalkTraining):
    small_talk: bool = Field(
        False, description="Generate the replies of intents marked `small_talk`."
    )
    small_talk_beams: int = Field(
        5, ge=1, le=100, description="The beam's width; 1 is greedy search."
    )
    small_talk_min_probability: float = Field(
        0.5,
        ge=0,
        le=1,
        description="The least probability of a whole reply. A model trained on a large, varied "
        "corpus needs a lower one to speak at all.",
    )

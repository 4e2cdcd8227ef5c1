"""Whether small talk is generated, and by what network."""

from typing import Literal

from pydantic import Field, PositiveInt

from faqbot.settings.group import Group


class SmallTalkTraining(Group):
    """A change to any of these needs a new model."""

    small_talk_cell: Literal["gru", "lstm"] = "gru"
    small_talk_attention: bool = True
    small_talk_units: int = Field(128, ge=1, le=2048)
    small_talk_vocabulary: PositiveInt = 8000
    small_talk_max_length: int = Field(24, ge=1, le=200)
    small_talk_dropout: float = Field(0.2, ge=0, lt=1)
    small_talk_learning_rate: float = Field(0.005, gt=0)
    small_talk_epochs: PositiveInt = 60
    small_talk_held_out: float | None = Field(None, ge=0, le=0.5)
    small_talk_seed: int = Field(0, ge=0, lt=2**31)


class SmallTalkSettings(SmallTalkTraining):
    small_talk: bool = False
    small_talk_beams: int = Field(5, ge=1, le=100)
    small_talk_min_probability: float = Field(0.5, ge=0, le=1)

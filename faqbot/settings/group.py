"""What every group of settings has in common."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

T = TypeVar("T")


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


# A TOML list, or items between commas, as an environment variable has to give them.
Several = Annotated[tuple[T, ...], BeforeValidator(_split)]


class Group(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

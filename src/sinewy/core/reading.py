"""Options for reading a recording."""

from dataclasses import dataclass, field
from typing import Any

from sinewy.core.errors import SinewyError


def option(default: Any, help: str) -> Any:
    """A dataclass field that the command line offers as an option."""
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Reading:
    """What a video or motion file cannot say about itself."""

    person: int | None = option(None, "Follow the Nth person from the left (from 1), not the most prominent.")
    mirrored: bool = option(False, "The picture is mirrored, as in a selfie video.")
    height: float | None = option(None, "The person's height in metres, for true scale.")

    def __post_init__(self) -> None:
        if self.person is not None and self.person < 1:
            raise SinewyError("--person counts from 1")
        if self.height is not None and not 0.5 <= self.height <= 2.6:
            raise SinewyError(f"--height is in metres, from 0.5 to 2.6, not {self.height:g}")


AS_RECORDED = Reading()

"""Options for reading a recording."""

import re
from dataclasses import dataclass, field
from typing import Any

from sinewy.core.errors import SinewyError

METRES = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
"""Metres in each unit of length."""


def option(default: Any, help: str) -> Any:
    """A dataclass field that the command line offers as an option."""
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Reading:
    """What a video or motion file cannot say about itself."""

    person: int | None = option(None, "Follow the Nth most prominent person. Default: 1.")
    mirrored: bool = option(False, "The picture is mirrored, as in a selfie video.")
    height: float | None = option(None, "The person's height in metres, for true scale.")
    rate: float | None = option(None, "Frames or rows a second, for a file with no usable clock.")
    skeleton: str | None = option(None, "The order of unnamed joints, such as coco17, body25 or smpl.")
    map: str | None = option(None, "Name joints by markers: knee_l=LKNE+LKNM,... or a file of such lines.")
    unit: str | None = option(None, "The file's unit of length: m, cm, mm, in or px. Default: found out.")
    up: str | None = option(None, "The file's upward axis: y, z, -y and so on. Default: found out.")
    picture: str | None = option(None, "The picture's size, such as 1920x1080, for coordinates from 0 to 1.")

    def __post_init__(self) -> None:
        if self.person is not None and self.person < 1:
            raise SinewyError("--person counts from 1")
        if self.height is not None and not 0.5 <= self.height <= 2.6:
            raise SinewyError(f"--height is in metres, from 0.5 to 2.6, not {self.height:g}")
        if self.rate is not None and not 0.01 <= self.rate <= 1e6:
            raise SinewyError(f"--rate is in hertz, from 0.01 to a million, not {self.rate:g}")
        if self.unit is not None and self.unit.lower() not in (*METRES, "px"):
            raise SinewyError(f"--unit is one of {', '.join(METRES)} or px, not {self.unit!r}")
        if self.up is not None and not re.fullmatch(r"(?i)[+-]?[xyz]", self.up):
            raise SinewyError(f"--up is x, y or z, with a minus if it points down, not {self.up!r}")
        if self.picture is not None and not re.fullmatch(r"[1-9]\d{0,4}x[1-9]\d{0,4}", self.picture):
            raise SinewyError(f"--picture is a width and a height, such as 1920x1080, not {self.picture!r}")

    @property
    def picture_size(self) -> tuple[int, int] | None:
        width, _, height = (self.picture or "").partition("x")
        return (int(width), int(height)) if height else None


AS_RECORDED = Reading()

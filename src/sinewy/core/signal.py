"""Named channels over time."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.sketch import draw_channels
from sinewy.core.summary import Summarised
from sinewy.core.timeline import Timeline
from sinewy.core.types import Array, Summary


@dataclass(frozen=True, eq=False)
class Signal(Timeline, Summarised):
    """Angles, activations, EMG or sensor readings. Missing is NaN.

    Attributes:
        time: (frames,) seconds, increasing.
        values: (frames, channels).
        names: one for each channel.
        units: one for each channel, or none if they are unknown.
    """

    values: Array
    names: tuple[str, ...]
    units: tuple[str, ...] = ()
    summary: Summary = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.values.shape != (len(self), len(self.names)):
            raise SinewyError(f"values have shape {self.values.shape}, not {(len(self), len(self.names))}")

    def __getitem__(self, name: str) -> Array:
        """One channel's (frames,) values."""
        return self.values[:, self._column(name)]

    def select(self, *names: str) -> "Signal":
        columns = [self._column(name) for name in names]
        units = tuple(self.units[column] for column in columns) if self.units else ()
        chosen = tuple(self.names[column] for column in columns)
        return Signal(self.time, self.values[:, columns], chosen, units, self.summary)

    def to_dataframe(self) -> Any:
        """A pandas table with a `time` column, then the channels."""
        import pandas as pd

        return pd.DataFrame(np.column_stack([self.time, self.values]), columns=["time", *self.names])

    def _repr_svg_(self) -> str:
        return draw_channels(self.time, self.values, self.names, self.units)

    def _column(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        wanted = name.strip().casefold()
        # Readers take a header's unit off its name.
        found = [
            column
            for column, (known, unit) in enumerate(zip_longest(self.names, self.units, fillvalue=""))
            if wanted in (spelling.strip().casefold() for spelling in (known, f"{known} ({unit})"))
        ]
        if len(found) != 1:
            raise SinewyError(f"there is no column {name!r}; the columns are {', '.join(self.names)}")
        return found[0]

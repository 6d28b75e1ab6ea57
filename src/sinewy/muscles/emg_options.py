"""Options for measured EMG. The command line imports this, so it stays light."""

from dataclasses import dataclass

from sinewy.core.errors import SinewyError
from sinewy.core.reading import option


@dataclass(frozen=True)
class EmgReading:
    """What an EMG file cannot say about itself."""

    channels: str | None = option(
        None, 'The columns to use, and their muscles: "EMG 1=quadriceps_l,EMG 2=..."'
    )
    emg_rate: float | None = option(None, "The EMG's samples a second, for a file with no usable clock.")
    mains: float | None = option(None, "The mains frequency, 50 or 60. Default: whichever hums more.")

    def __post_init__(self) -> None:
        if self.mains is not None and not 40 <= self.mains <= 70:
            raise SinewyError(f"--mains is the frequency of the mains, 50 or 60, not {self.mains:g}")

    @property
    def renamed(self) -> dict[str, str]:
        """Each chosen column's new name; its own, if it is given no other."""
        pairs = (part.rpartition("=") for part in (self.channels or "").split(",") if part.strip())
        return {(column or name).strip(): name.strip() for column, _, name in pairs}


@dataclass(frozen=True)
class Alignment:
    """How the EMG's clock relates to the recording's. With none of these, the files decide."""

    offset: float | None = option(None, "Seconds to add to the EMG's times to give the recording's.")
    emg_start: str | None = option(None, "When the EMG started: 2025-03-01T10:00:00.250, or seconds.")
    video_start: str | None = option(None, "When the recording started, on the same clock.")
    by_movement: bool = option(False, "Ignore the clocks, and match the EMG to the movement.")

    def __post_init__(self) -> None:
        if sum([self.offset is not None, bool(self.emg_start or self.video_start), self.by_movement]) > 1:
            raise SinewyError("give only one of --offset, the start times and --by-movement")


AS_SAVED, AUTOMATIC = EmgReading(), Alignment()

"""What every training and evaluation is told. The command line imports this, so it stays light."""

import os
from dataclasses import dataclass
from pathlib import Path

from sinewy.core.errors import SinewyError
from sinewy.core.reading import option


@dataclass(frozen=True)
class Settings:
    data: Path | None = option(None, "The folder of research data. Default: SINEWY_DATA.")
    work: Path = option(Path("runs"), "The folder for checkpoints and prepared data. A run resumes from it.")
    effort: float = option(1.0, "Multiplies the number of training steps.")
    seed: int = option(0, "Seeds every random choice.")

    def dataset(self, name: str) -> Path:
        """The folder of one data set, such as `emg/mia_squat`."""
        root = self.data or os.environ.get("SINEWY_DATA")
        if not root:
            raise SinewyError("name the folder of research data with --data or SINEWY_DATA")
        if not (Path(root) / name).exists():
            raise SinewyError(f"{root} has no {name}")
        return Path(root) / name

    def steps(self, full: int) -> int:
        return max(1, round(full * self.effort))

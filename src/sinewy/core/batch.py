"""Options for running one job on many recordings."""

from dataclasses import dataclass

from sinewy.core.errors import SinewyError
from sinewy.core.reading import option


@dataclass(frozen=True)
class Batch:
    """How several inputs, or a folder of them, are worked through."""

    format: str | None = option(None, "With -o FOLDER: the extensions to write, such as csv,png.")
    workers: int | None = option(None, "Inputs to work on at once. Default: one for each core.")
    scheduler: str | None = option(None, "Run on the Dask cluster at this address, which shares these files.")
    redo: bool = option(False, "With -o FOLDER: do finished inputs again.")

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise SinewyError("--workers is at least 1")


ALL_CORES = Batch()

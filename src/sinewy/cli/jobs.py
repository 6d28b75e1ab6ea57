"""Running one workflow on a command's inputs."""

from pathlib import Path
from typing import Any

import sinewy
from sinewy.cli.display import progress_bar, show
from sinewy.core.batch import ALL_CORES, Batch


def run(
    workflow: str,
    inputs: list[Path],
    outputs: list[Path] | None,
    as_json: bool,
    *,
    batch: Batch = ALL_CORES,
    **options: Any,
) -> None:
    """Call `sinewy.<workflow>(input, outputs, **options)` and show its summary."""
    (source,) = inputs
    with progress_bar():
        result = getattr(sinewy, workflow)(source, outputs or (), **options)
    show(result.summary, outputs, as_json)

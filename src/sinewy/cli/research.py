"""The `train` and `evaluate` groups, to which each system adds its own."""

import logging
from typing import Any

from sinewy.cli.display import progress_bar, show_tables
from sinewy.cli.options import group
from sinewy.train.settings import Settings

train = group("train", "Train a model into the package, or into SINEWY_WEIGHTS.")
evaluate = group("evaluate", "Measure a system beside its baselines.")


def run_research(module: str, action: str, settings: Settings, as_json: bool, **options: Any) -> None:
    """Call `sinewy.train.<module>.<action>(settings, **options)` and show the tables it returns."""
    from sinewy.workflows.research import research

    logging.basicConfig(format="%(message)s")
    logging.getLogger("sinewy").setLevel(logging.INFO)
    with progress_bar():
        tables = research(module, action, settings, **options)
    show_tables(tables, as_json)

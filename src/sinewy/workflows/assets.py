"""Listing and fetching models and other assets."""

from pathlib import Path

from sinewy.core.summary import Table
from sinewy.runtime.assets import ASSETS, asset_path
from sinewy.runtime.models import weights_folder


def _megabytes(path: Path) -> float | str:
    return round(path.stat().st_size / 1e6, 2) if path.is_file() else "not fetched"


def list_models(*, fetch: bool = False) -> list[Table]:
    """Our weights and others' assets. With `fetch`, first download the assets that are not here yet."""
    for name in ASSETS if fetch else ():
        asset_path(name)
    ours = [{"file": path.name, "MB": _megabytes(path)} for path in sorted(weights_folder().iterdir())]
    others = [
        {
            "asset": name,
            "from": asset.wheel.requirement,
            "terms": asset.wheel.terms,
            "MB": _megabytes(asset.path),
        }
        for name, asset in ASSETS.items()
    ]
    return [
        Table("Shipped with sinewy", ours),
        Table("Fetched on first use", others, f"They are kept in {ASSETS['demo clip'].path.parent}"),
    ]

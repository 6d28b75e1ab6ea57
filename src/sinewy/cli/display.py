"""Results and progress on a terminal."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sinewy.core import progress
from sinewy.core.skeleton import without_side

if TYPE_CHECKING:
    from sinewy.core.summary import Table

_UNITS = {"s": "s", "m": "m", "mm": "mm", "deg": "deg", "hz": "Hz", "db": "dB", "bpm": "BPM", "lufs": "LUFS"}


@contextmanager
def progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Working", total=1)
        with progress.listening(lambda stage, done: bar.update(task, description=stage, completed=done)):
            yield


def print_json(value: Any) -> None:
    # Going through text once turns NaN, which JSON lacks, into null.
    text = json.dumps(value, default=lambda item: item.tolist() if hasattr(item, "tolist") else str(item))
    print(json.dumps(json.loads(text, parse_constant=lambda _: None), indent=2))


def show(summary: Mapping[str, Any], outputs: Sequence[Path] | None, as_json: bool) -> None:
    """Print a result's summary and the files written."""
    from sinewy.core.summary import Table

    written = [str(path) for path in outputs or ()]
    if as_json:
        print_json({**summary, "outputs": written})
        return
    hidden = {"provenance", "notes", "band_coverage"}
    if summary.keys() & {"peak", "muscles"}:
        hidden.add("physics_only")  # The table marks them.
    for key, value in summary.items():
        if key == "peak":
            show_tables([_by_side(value, summary.get("physics_only", ()))], as_json=False)
        elif isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            show_tables([Table(key.replace("_", " "), value)], as_json=False)
        elif key not in hidden:
            for name, text in _labelled(value if key == "quality" else {key: value}):
                print(f"{name}: {text}")
    for note in summary.get("notes", ()):
        print(f"note: {note}")
    for path in written:
        print(f"wrote {path}")


def _labelled(entries: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """`duration_s` of 2 as ("duration", "2 s"). Empty entries are left out."""
    from sinewy.core.summary import as_text

    for key, value in entries.items():
        name, _, last = key.rpartition("_")
        name, unit = (name, f" {_UNITS[last]}") if name and last in _UNITS else (key, "")
        if isinstance(value, dict):
            text = ", ".join(map(" ".join, _labelled(value)))
        elif isinstance(value, float) and "share" in key.split("_") and value == value:
            text = f"{100 * value:.3g}%"
        elif unit and isinstance(value, list):
            spans = [value] if name.endswith("range") else value
            text = ", ".join(as_text(span).replace(",", " to") for span in spans)
        else:
            text = as_text(value)
        if text:
            yield name.replace("_", " "), text + unit


def _by_side(peaks: Mapping[str, float | None], physics_only: Sequence[str]) -> "Table":
    from sinewy.core.summary import Table

    rows: dict[str, dict[str, Any]] = {}
    for name, peak in peaks.items():
        side = {"_l": "left", "_r": "right"}.get(name[-2:])
        muscle = without_side(name).replace("_", " ") + "*" * (name in physics_only)
        rows.setdefault(muscle, {"muscle": muscle})[side or "both"] = "unseen" if peak is None else peak
    return Table("peak activation, from 0 to 1", list(rows.values()), "* from physics only")


def show_tables(tables: Sequence["Table"], as_json: bool) -> None:
    if as_json:
        print_json([vars(table) for table in tables])
        return
    for table in tables:
        lines = [[name.replace("_", " ") for name in table.columns], *table.cells()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        print(f"{table.title}:")
        for line in lines:
            print("  " + "  ".join(map(str.ljust, line, widths)).rstrip())
        if table.note:
            print(f"  {table.note}")

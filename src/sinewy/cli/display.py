"""Results and progress on a terminal."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sinewy.core import progress

if TYPE_CHECKING:
    from sinewy.core.summary import Table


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
    from sinewy.core.summary import Table, as_text

    written = [str(path) for path in outputs or ()]
    if as_json:
        print_json({**summary, "outputs": written})
        return
    for key, value in summary.items():
        label = key.replace("_", " ")
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            show_tables([Table(label, value)], as_json=False)
        elif key not in ("provenance", "notes"):
            entries = value.items() if key == "quality" else [(label, value)]
            for name, entry in entries:
                if text := as_text(entry):
                    print(f"{name.replace('_', ' ')}: {text}")
    for note in summary.get("notes", ()):
        print(f"note: {note}")
    for path in written:
        print(f"wrote {path}")


def show_tables(tables: Sequence["Table"], as_json: bool) -> None:
    if as_json:
        print_json([vars(table) for table in tables])
        return
    for table in tables:
        lines = [table.columns, *table.cells()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        print(f"{table.title}:")
        for line in lines:
            print("  " + "  ".join(map(str.ljust, line, widths)).rstrip())
        if table.note:
            print(f"  {table.note}")

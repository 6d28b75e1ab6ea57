"""One input of a batch: doing it, and remembering that it is done."""

import hashlib
import inspect
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sinewy
from sinewy.core.errors import SinewyError, one_line
from sinewy.core.files import atomic

FORMAT_VERSION = 1
Row = dict[str, Any]


def call(job: str, source: Path, outputs: list[Path], options: Mapping[str, Any]) -> Any:
    """Run a workflow by name. Its recording is the parameter just before `outputs`."""
    workflow = getattr(sinewy, job)
    names = list(inspect.signature(workflow).parameters)
    return workflow(**{names[names.index("outputs") - 1]: source}, outputs=outputs, **options)


def stamp(path: Path) -> list[int] | None:
    """What changes when a file, or any file in a folder, is written again."""
    try:
        stats = [entry.stat() for entry in os.scandir(path)] if path.is_dir() else [path.stat()]
    except OSError:
        return None
    return [sum(stat.st_size for stat in stats), sum(stat.st_mtime_ns for stat in stats)]


def read_entry(path: Path) -> dict[str, Any]:
    """A file of the ledger; empty if it is missing, damaged, or from a newer release."""
    try:
        entry = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    return entry if entry.get("format_version") == FORMAT_VERSION else {}


def write_entry(path: Path, **entry: Any) -> None:
    with atomic(path) as draft:
        draft.write_text(json.dumps({"format_version": FORMAT_VERSION, **entry}), "utf-8")


def _headlines(summary: Mapping[str, Any]) -> Row:
    """A summary as one row. Each muscle's peak and each angle's range gets a column, as `peak.biceps_l`."""
    entries = {**summary, "hardest_working": " ".join(summary.get("hardest_working", ())) or None}
    entries |= summary.get("quality", {})
    entries |= {f"peak.{muscle}": peak for muscle, peak in summary.get("peak", {}).items()}
    for span in summary.get("ranges", ()):
        entries |= {f"{end}.{span['angle']}": value for end, value in span.items() if end != "angle"}
    entries["notes"] = " ".join(summary.get("notes", ()))
    return {key: value for key, value in entries.items() if isinstance(value, str | int | float)}


@dataclass(frozen=True)
class Task:
    """`key` stands for the job, its options and the input's state; `ledger` is the folder of receipts."""

    job: str
    source: Path
    label: str
    outputs: list[Path]
    options: Mapping[str, Any]
    key: str
    ledger: Path | None

    def _receipt(self, ledger: Path) -> Path:
        return ledger / f"{hashlib.sha256(os.fsencode(f'{self.job} {self.label}')).hexdigest()[:32]}.json"

    def _state(self) -> list[Any]:
        return [self.key, *([path.name, stamp(path)] for path in self.outputs)]

    def finished(self) -> Row | None:
        """The row of an earlier run, if nothing has changed since."""
        entry = read_entry(self._receipt(self.ledger)) if self.ledger else {}
        return entry["row"] | {"status": "skipped"} if entry.get("state") == self._state() else None

    def failure(self, error: str) -> Row:
        return {"input": self.label, "status": "failed", "error": error}

    def run(self) -> Row:
        try:
            summary = call(self.job, self.source, self.outputs, self.options).summary
            row = {"input": self.label, "status": "done"} | _headlines(summary)
            if self.ledger:
                write_entry(self._receipt(self.ledger), state=self._state(), row=row)
        except (SinewyError, OSError) as error:
            return self.failure(one_line(error))
        except Exception as error:  # One input must not stop the others, whatever it sets off.
            return self.failure(f"{type(error).__name__}: {one_line(error)}")
        return row

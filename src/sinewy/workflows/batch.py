"""One job on many recordings."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import joblib

import sinewy
from sinewy.core import progress
from sinewy.core.batch import ALL_CORES, Batch
from sinewy.core.errors import SinewyError
from sinewy.core.files import atomic
from sinewy.core.reading import Reading
from sinewy.core.types import PathLike, Paths, Summary
from sinewy.io.csv import write_rows
from sinewy.workflows.batch_inputs import LEDGER, TABLE, labels, recordings, stems
from sinewy.workflows.batch_task import Row, Task, read_entry, stamp, write_entry
from sinewy.workflows.batch_workers import on_cluster, on_cores
from sinewy.workflows.outputs import as_paths

_USUAL_FORMAT = {"track_pose": "npz", "edit_motion": "trc", "compose_music": "mid", "adapt_sleeve": "sleeve"}


@dataclass(frozen=True)
class BatchReport:
    """One row for each input: its `status` (done, skipped or failed), and its headline values or `error`."""

    rows: list[Row]
    table: Path | None

    @property
    def summary(self) -> Summary:
        counts = Counter(row["status"] for row in self.rows)
        return {"results": self.rows} | {status: counts[status] for status in ("done", "skipped", "failed")}

    def to_dataframe(self) -> Any:
        import pandas as pd

        return pd.DataFrame(self.rows)

    def _repr_html_(self) -> str:
        return str(self.to_dataframe().to_html(max_rows=60, na_rep=""))


def run_batch(
    job: str | Callable[..., Any],
    inputs: Paths,
    folder: PathLike | None = None,
    *,
    batch: Batch = ALL_CORES,
    **options: Any,
) -> BatchReport:
    """Run a workflow, such as `estimate_muscles`, on files and on all recordings in folders.

    Each input's outputs go to `folder` under its own name, beside `summary.csv`. An input that fails does
    not stop the others, and one that an earlier run finished with the same options is skipped.
    """
    name = job if isinstance(job, str) else job.__name__
    if name not in sinewy.__all__:
        raise SinewyError(f"{name} is not one of sinewy's workflows")
    if batch.format and folder is None:
        raise SinewyError("--format needs a folder to write to, as in -o out/")
    began, out = time.time_ns(), None if folder is None else Path(folder).resolve()
    tasks = _plan(name, as_paths(inputs), out, batch, options)
    rows = {task.label: row for task in tasks if not batch.redo and (row := task.finished())}
    if todo := [task for task in tasks if task.label not in rows]:
        for row in on_cluster(todo, batch.scheduler) if batch.scheduler else on_cores(todo, batch.workers):
            rows[row["input"]] = row
            progress.report(f"{len(rows)} of {len(tasks)} inputs", len(rows) / len(tasks))
    report = BatchReport([rows[task.label] for task in tasks], out and out / TABLE)
    if out:
        with atomic(out / TABLE) as draft:
            columns = dict.fromkeys(name for row in report.rows for name in row)
            write_rows(draft, report.rows, sorted(columns, key=lambda name: name in ("error", "notes")))
        _sweep({out / LEDGER, out, *(path.parent for task in tasks for path in task.outputs)}, began)
    return report


def _plan(
    job: str, inputs: list[Path], out: Path | None, batch: Batch, options: dict[str, Any]
) -> list[Task]:
    given = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in inputs]
    # Outputs are claimed before they are written, so that no later run takes them for recordings.
    claims = out / LEDGER / f"{job}.json" if out else None
    claimed = {out / name for name in read_entry(claims).get("outputs", [])} if out and claims else set()
    made = claimed.union(*map(_earlier_outputs, given))
    found = (source for path in given for source in recordings(path) if source == path or source not in made)
    sources = list(dict.fromkeys(found))
    if not sources:
        raise SinewyError(f"there is no video, motion file or log in {', '.join(map(str, inputs))}")

    used: list[Path] = []
    options = _anchored(options, used)
    setting = joblib.hash([sinewy.__version__, job, options, list(map(stamp, used))])
    formats = (
        (batch.format or _USUAL_FORMAT.get(job, "csv")).lower().replace(",", " ").replace(".", " ").split()
    )
    if not formats or not all(map(str.isalnum, formats)):
        raise SinewyError(f"--format lists extensions, such as csv,png, not {batch.format!r}")
    names, tasks = labels(sources, given), []
    for source, label, stem in zip(sources, names, stems(names), strict=True):
        outputs = [out / f"{stem}.{extension}" for extension in formats] if out else []
        tasks.append(
            Task(job, source, label, outputs, options, f"{setting} {stamp(source)}", out and out / LEDGER)
        )
    if out and claims:
        planned = {path for task in tasks for path in task.outputs}
        # The user named none of these, so only this job's own earlier results may go.
        ours = claimed | ({out / TABLE} if (out / LEDGER).is_dir() else set())
        _check_free({*planned, out / TABLE}, [*sources, *used], None if batch.redo else ours)
        _claim(claims, {path.relative_to(out).as_posix() for path in planned | claimed})
    return tasks


def _check_free(outputs: set[Path], inputs: list[Path], replaceable: set[Path] | None) -> None:
    """With no `replaceable`, any file but an input may be replaced."""
    kept, taken = {_identity(path) for path in inputs if path.exists()}, sorted(filter(Path.exists, outputs))
    for path in taken:
        if _identity(path) in kept:
            raise SinewyError(f"{path} is an input, and is never overwritten; choose another folder")
    for path in taken:
        if replaceable is not None and path not in replaceable:
            raise SinewyError(f"{path} is there already; choose another folder, or replace it with --redo")


def _claim(claims: Path, names: set[str]) -> None:
    """Record outputs as this job's, and no longer any other's."""
    for other in (claims.with_stem(job) for job in sinewy.__all__):
        if names.intersection(theirs := read_entry(other).get("outputs", [])) and other != claims:
            write_entry(other, outputs=sorted(set(theirs) - names))
    write_entry(claims, outputs=sorted(names))


def _earlier_outputs(folder: Path) -> set[Path]:
    """The results in folders below this one that are no recordings, whatever their extension."""
    return {
        ledger.parent / name
        for ledger in folder.glob(f"*/**/{LEDGER}")
        for job in ("joint_angles", "estimate_muscles", "find_beats", "compose_music")
        for name in read_entry(ledger / f"{job}.json").get("outputs", [])
    }


def _identity(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_dev, stat.st_ino


def _anchored(value: Any, used: list[Path]) -> Any:
    """Options with absolute paths, which mean the same on every worker. The paths are added to `used`."""
    if isinstance(value, dict):
        return {key: _anchored(item, used) for key, item in value.items()}
    if isinstance(value, Reading) and value.map and "=" not in value.map:
        return replace(value, map=str(_anchored(Path(value.map), used)))
    if isinstance(value, Path) or (isinstance(value, str) and Path(value).suffix and Path(value).is_file()):
        value = Path(value)
        used.append(value.absolute())
        return value.absolute()
    return value


def _sweep(folders: set[Path], began: int) -> None:
    """Remove the drafts of killed workers. One that is still growing belongs to another run."""
    drafts = {draft: stamp(draft) for folder in folders for draft in folder.glob(".sinewy-draft-*")}
    if any(state and state[1] > began for state in drafts.values()):
        time.sleep(1)
    for draft, state in drafts.items():
        if stamp(draft) == state:
            draft.unlink(missing_ok=True)

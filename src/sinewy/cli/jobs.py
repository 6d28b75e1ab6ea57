"""Running one workflow on a command's inputs: one recording, several, or folders of them."""

import re
from pathlib import Path
from typing import Any

import sinewy
from sinewy.cli.display import progress_bar, show
from sinewy.core.batch import ALL_CORES, Batch
from sinewy.core.errors import SinewyError

_MOST_ROWS_SHOWN = 50


def run(
    workflow: str,
    inputs: list[Path],
    outputs: list[Path] | None,
    as_json: bool,
    *,
    batch: Batch = ALL_CORES,
    **options: Any,
) -> None:
    """Call `sinewy.<workflow>(input, outputs, **options)` for each input, and show the summary."""
    from sinewy.workflows.batch_inputs import is_collection
    from sinewy.workflows.batch_task import call

    outputs = outputs or []
    files = [
        path for path in outputs if re.fullmatch(r"(?i)\.[a-z]\w{2,6}", path.suffix) and not path.is_dir()
    ]
    several = len(inputs) > 1 or is_collection(inputs[0]) or batch.format or batch.scheduler
    if not several and not any(path.is_dir() or not path.suffix for path in outputs):
        with progress_bar():
            result = call(workflow, inputs[0], outputs, options)
        show(result.summary, outputs, as_json)
        return
    if files or len(outputs) > 1:
        raise SinewyError(
            "with several inputs, --format or --scheduler, -o is one folder, as in -o out/ --format csv"
        )

    with progress_bar():
        report = sinewy.run_batch(workflow, inputs, outputs[0] if outputs else None, batch=batch, **options)
    summary, failed = report.summary, [row for row in report.rows if row["status"] == "failed"]
    if not as_json:
        rows = failed if len(report.rows) > _MOST_ROWS_SHOWN and report.table else report.rows
        summary = summary | {"results": [{k: v for k, v in row.items() if k != "notes"} for row in rows]}
    show(summary, [report.table] if report.table else [], as_json)
    if failed:
        raise SinewyError(
            f"{len(failed)} of {len(report.rows)} inputs failed; the first: {failed[0]['error']}"
        )

"""Running one workflow on a command's inputs: one recording, several, or folders of them."""

import re
from pathlib import Path
from typing import Any

import sinewy
from sinewy.cli.display import progress_bar, show
from sinewy.core.batch import ALL_CORES, Batch
from sinewy.core.errors import SinewyError

_MOST_ROWS_SHOWN = 50
_MOST_COLUMNS_SHOWN = 8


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
    files = [path for path in outputs if re.fullmatch(r"(?i)\.[a-z]\w+", path.suffix) and not path.is_dir()]
    several = len(inputs) > 1 or is_collection(inputs[0]) or batch.format or batch.scheduler
    if not several and files == outputs:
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
        summary = summary | {"results": _brief(rows)}
    show(summary, [report.table] if report.table else [], as_json)
    if failed:
        raise SinewyError(
            f"{len(failed)} of {len(report.rows)} inputs failed; the first: {failed[0]['error']}"
        )


def run_once(
    workflow: str, sources: list[Any], outputs: list[Path] | None, as_json: bool, **options: Any
) -> None:
    """Call `sinewy.<workflow>(*sources, outputs, **options)`, whose sources belong together."""
    with progress_bar():
        result = getattr(sinewy, workflow)(*sources, outputs or (), **options)
    show(result.summary, outputs, as_json)


def _brief(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The columns that fit a terminal, with the errors last."""
    columns = dict.fromkeys(name for row in rows for name in row if name not in ("error", "notes"))
    shown = [*list(columns)[:_MOST_COLUMNS_SHOWN], *["error"] * any("error" in row for row in rows)]
    return [{name: row.get(name) for name in shown} for row in rows]

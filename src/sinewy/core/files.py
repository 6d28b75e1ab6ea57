"""Writing files so that a reader never meets half of one."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A hidden draft with the same extension, which takes the place of `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".sinewy-draft-{uuid.uuid4().hex}{path.suffix.lower()}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        # As when Windows will not replace a table that is open in a spreadsheet. Nobody knows of the draft.
        if error.filename == str(draft):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)

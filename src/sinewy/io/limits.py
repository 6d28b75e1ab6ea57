"""How large an input may be. Each limit is checked before the memory for it is taken."""

from pathlib import Path

from sinewy.core.errors import SinewyError

FILE_BYTES = 4 * 10**9
UNPACKED_BYTES = 2 * 10**9
JSON_BYTES = 10**9
FRAME_FILE_BYTES = 10**7
LINE_BYTES = 10**6
VALUES = 500 * 10**6
COLUMNS = 5000
POINTS = 1000
PEOPLE = 200
FRAMES = 5 * 10**6
MOTION_SECONDS = 24 * 3600
SIGNAL_SECONDS = 7 * 24 * 3600


def within(limit: float, amount: float, what: str, name: str) -> None:
    if amount > limit:
        raise SinewyError(f"{name} has {amount:,.0f} {what}; the limit is {limit:,.0f}")


def check_file(path: Path, limit: int = FILE_BYTES) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise SinewyError(f"{path} is not a file")
    if not size:
        raise SinewyError(f"{path.name} is empty")
    within(limit, size, "bytes", path.name)

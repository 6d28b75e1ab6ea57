"""SoundFont 2 files."""

from pathlib import Path

from sinewy.core.errors import SinewyError
from sinewy.io import limits


def read_soundfont(path: Path) -> bytes:
    """The file's content, once its header shows a whole sound font."""
    limits.check_file(path, limits.UNPACKED_BYTES)
    with path.open("rb") as file:
        header = file.read(12)
        if (header[:4], header[8:]) != (b"RIFF", b"sfbk"):
            raise SinewyError(f"{path.name} is not a SoundFont 2 (.sf2) file")
        if int.from_bytes(header[4:8], "little") + 8 > path.stat().st_size:
            raise SinewyError(f"{path.name} is cut short")
        return header + file.read()

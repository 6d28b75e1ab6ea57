"""Lines of numbers from a serial device that may be unplugged at any time."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sinewy.core.errors import SinewyError
from sinewy.io.cells import name_and_unit
from sinewy.io.serial_log import LABEL, NUMBER

_FIELD = re.compile(rf"(?:\"?{LABEL})?{NUMBER}(?:[\s,;|]+|$)")
_LONGEST_LINE = 4096
_WAIT, _RETRY = 0.05, 0.2  # seconds


class Line(NamedTuple):
    """`512,488` has values, a header has names, `a:512 b:488` has both, and a damaged line neither."""

    names: tuple[str, ...] = ()
    values: tuple[float, ...] = ()


def _without_units(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(name_and_unit(label)[0] for label in labels)


def parse_line(text: str) -> Line:
    text = text.strip().strip("[]<>{}$;")
    text = text.strip("()") if text.startswith("(") else text
    if ";" in text or "\t" in text:
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    fields = _FIELD.findall(text)
    if not fields or _FIELD.sub("", text):
        words = re.split(r" *[,;\t] *" if re.search(r"[,;\t]", text) else " +", text)
        return Line(_without_units(words)) if all(word[:1].isalpha() for word in words) else Line()
    names, values = zip(*fields, strict=True)
    return Line(_without_units(names) if any(names) else (), tuple(map(float, values)))


def read_lines(port: str, baud: int, stop: Callable[[], bool]) -> Iterator[Line | None]:
    """Lines until `stop()`, with None each time that the device is lost. It is reopened when it returns."""
    import serial

    try:
        device = serial.Serial(port, baud, timeout=_WAIT)
    except (serial.SerialException, ValueError) as error:
        raise SinewyError(f"cannot open the serial port {port}: {error.args[-1]}") from error
    with device:
        pending, whole = b"", False
        while not stop():
            try:
                if not device.is_open:
                    device.open()
                *lines, pending = re.split(rb"[\r\n]", pending + device.read(device.in_waiting or 1))
            except OSError:
                if device.is_open:
                    device.close()
                    yield None
                pending, whole = b"", False
                time.sleep(_RETRY)
                continue
            pending = pending[-_LONGEST_LINE:]
            for text in filter(None, lines):
                line = parse_line(text.decode("ascii", "replace"))
                # The port may have opened in the middle of the first line's numbers.
                if whole or not line.values:
                    yield line
                whole = True

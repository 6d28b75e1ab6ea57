"""Angles from a sleeve on a serial port, as it moves."""

import time
from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import isfinite

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.summary import provenance
from sinewy.core.types import PathLike, Paths
from sinewy.io.formats import SIGNAL_WRITERS
from sinewy.io.serial_port import Line, read_lines
from sinewy.sensors.recording import LEAST_RATE
from sinewy.sensors.sleeve import Sleeve
from sinewy.sensors.stream import Review, Tracker
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs
from sinewy.workflows.sleeve_files import default_model, load_sleeve

_SETTLED, _PATIENCE = 3, 200  # lines
_SILENCE = 1.0  # seconds


class _Columns:
    """Picks a sleeve's channels out of lines, once a few in a row have agreed on their layout."""

    def __init__(self, sleeve: Sleeve) -> None:
        self._sleeve = sleeve
        self._header: tuple[str, ...] = ()
        self._layout: tuple[tuple[str, ...], int] = ((), 0)
        self._first: tuple[float, ...] = ()
        self._places: list[int] = []
        self._agreeing = self._unusable = 0

    def pick(self, line: Line) -> list[float] | None:
        if not line.values:
            self._header = line.names if self._named(line.names) else self._header
        elif (layout := (line.names, len(line.values))) == self._layout:
            self._agreeing += 1
            if self._agreeing == _SETTLED:
                names = line.names or self._header * (len(self._header) == len(line.values))
                self._places = self._named(names) or self._sleeve.positions(
                    np.array([self._first, line.values])
                )
            if self._places and all(map(isfinite, sample := [line.values[i] for i in self._places])):
                self._unusable = 0
                return sample
        elif not self._places:
            self._layout, self._first, self._agreeing = layout, line.values, 1
        self._unusable += 1
        if self._unusable > _PATIENCE and not self._places:
            raise SinewyError("the port does not send steady lines of numbers; check --baud")
        return None

    def _named(self, names: tuple[str, ...]) -> list[int]:
        folded = [name.casefold() for name in names]
        wanted = [name.casefold() for name in self._sleeve.channels]
        return [folded.index(name) for name in wanted] if set(wanted) <= set(folded) else []


def _news(review: Review) -> list[str]:
    news = [f"{name} is {fault}" for name, fault in review.faults.items()]
    if review.verdict and review.verdict.outcome == "applied":
        news.append(f"adapted: {review.verdict.reason}")
    return news + (["the signal is too poor: the angles cannot be trusted"] if review.untrusted else [])


def follow_sleeve(
    model: PathLike | Sleeve,
    port: str,
    outputs: Paths = (),
    *,
    baud: int = 115200,
    rate: float | None = None,
    seconds: float | None = None,
    adapt: bool = True,
    on_angle: Callable[[float, float], object] = lambda time, angle: None,
    on_news: Callable[[str], object] = lambda text: None,
    stop: Callable[[], bool] = lambda: False,
) -> Signal:
    """Follow a device that sends a line of readings for each sample, and return all its angles.

    It ends after `seconds`, when `stop()` is true, or at Ctrl-C.

    Args:
        outputs: `.csv`, `.sto` or `.mot`, written at the end.
        rate: the device's lines a second. Default: that of the fitted log.
        on_angle: called 50 times a second with seconds and degrees, 80 ms after that instant.
        on_news: called with a sentence on each slip, fault, or loss of the device.
    """
    planned = plan_outputs(outputs, SIGNAL_WRITERS, [model])
    sleeve = load_sleeve(model)
    rate = sleeve.rate if rate is None else rate
    if not LEAST_RATE <= rate <= 10_000:
        raise SinewyError(f"--rate is from {LEAST_RATE:.0f} to 10,000 lines a second, not {rate:g}")
    results, notes = array("d"), []
    now, heard, began = 0.0, None, time.monotonic()

    def tell(text: str) -> None:
        notes.append(f"At {now:.1f} s, {text}.")
        on_news(notes[-1])

    def over() -> bool:
        return stop() or (seconds is not None and time.monotonic() - began >= seconds)

    columns, told, losses = _Columns(sleeve), list[str](), 0
    with ThreadPoolExecutor(1) as background, suppress(KeyboardInterrupt):
        tracker = Tracker(sleeve, default_model(sleeve, "live use"), rate, background, adapt=adapt)
        for line in read_lines(port, baud, over):
            if line is None:
                losses += 1
                tell("the device was lost; waiting for it")
                continue
            # Lines come in bursts, so they are timed by their count, and only a silence by the clock.
            silence, heard = time.monotonic() - (heard or time.monotonic()), time.monotonic()
            now += silence if silence > max(_SILENCE, 3 / rate) else 1 / rate
            if sample := columns.pick(line):
                for instant, angle in tracker.push(now, sample):
                    results.extend((instant, angle))
                    on_angle(instant, angle)
            while tracker.reviews:
                news = _news(tracker.reviews.popleft())
                for text in news:
                    if text not in told:
                        tell(text)
                told = news
    if not results:
        raise SinewyError(f"{port} sent no readings")
    instants, angles = np.array(results).reshape(-1, 2).T
    summary = {
        "seconds": now,
        "adaptations": sum("adapted:" in note for note in notes),
        "disconnections": losses,
        "provenance": provenance(adapt=adapt),
        "notes": notes,
    }
    result = Signal(instants, angles[:, None], ("angle",), ("deg",), summary)
    write_outputs(planned, bind(SIGNAL_WRITERS, result))
    return result

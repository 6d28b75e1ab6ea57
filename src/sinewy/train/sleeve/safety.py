"""Whether adapting does harm when the recording is not the usual full movement."""

from collections.abc import Iterator, Sequence

import numpy as np

from sinewy.core.summary import Table
from sinewy.sensors.sleeve import Sleeve
from sinewy.sensors.slips import narrowed
from sinewy.sensors.window import RATE, extremes
from sinewy.train.sleeve.data import Take, estimates, followed

_HARM = 1.0  # degrees


def lower_half(take: Take) -> Take:
    """The rows nearer to straight; the labels are inner angles."""
    return take.rows(take.angles >= extremes(take.angles).mean())


def _cases(take: Take, rng: np.random.Generator) -> Iterator[tuple[str, Take, Take]]:
    """Each case's name, what is adapted to, and the whole recording in that wearing."""
    ten_seconds = round(10 * RATE)
    yield "the whole recording", take, take
    yield "half the range: cannot bend", lower_half(take), take
    yield "half the range: cannot straighten", take.rows(take.angles < extremes(take.angles).mean()), take
    for name, width in (("half", 0.5), ("three quarters", 0.75)):
        readings, bend = narrowed(take.readings, -take.angles, 0, width)
        yield f"{name}, turning smoothly (simulated)", Take(readings, -bend, take.channels), take
    # The stillest half second, played forwards and backwards.
    still = np.lib.stride_tricks.sliding_window_view(take.angles, 25).std(axis=1).argmin() + np.arange(25)
    yield "an arm at rest", take.rows(np.resize(np.r_[still, still[::-1]], ten_seconds)), take
    length = min(ten_seconds, len(take.angles) // 2)
    start = rng.integers(len(take.angles) - length)
    yield "ten seconds, or half if shorter", take.rows(slice(start, start + length)), take
    low, high = extremes(take.readings)
    swing = np.median(high - low)
    gains, shifts = rng.lognormal(0, 0.2, len(low)), swing * rng.normal(0.5, 0.3, len(low))
    moved = take._replace(readings=low + (take.readings - low) * gains + shifts)
    yield "gains and baselines changed (simulated)", moved, moved


def safety_table(title: str, trials: Sequence[tuple[Sleeve, Take]]) -> Table:
    rng = np.random.default_rng(0)
    results: dict[str, list[list[float]]] = {}
    for sleeve, target in trials:
        for name, seen, whole in _cases(target, rng):
            after, verdict, angles, _ = followed(sleeve, seen)
            errors = [seen.error(estimates(sleeve, seen)), seen.error(angles)]
            errors += (
                errors if seen is whole else [whole.error(estimates(each, whole)) for each in (sleeve, after)]
            )
            ranges = [
                np.ptp(extremes(each)) / np.ptp(extremes(whole.angles)) for each in (seen.angles, angles)
            ]
            results.setdefault(name, []).append([*errors, verdict.outcome == "applied", *ranges])
    rows = []
    for name, cases in results.items():
        before, now, whole_before, whole_now, was_applied, true, reported = np.array(cases).T
        rows.append(
            {
                "adapted to": name,
                "before": before.mean(),
                "after": now.mean(),
                "applied %": 100 * was_applied.mean(),
                "harmed %": 100 * np.mean(now > before + _HARM),
                "on the whole": whole_now.mean(),
                "harmed there %": 100 * np.mean(whole_now > whole_before + _HARM),
                "true range %": 100 * true.mean(),
                "reported %": 100 * reported.mean(),
                "at most %": 100 * reported.max(),
            }
        )
    note = "Errors in degrees. Harmed: more than 1° worse than unadapted. Ranges are shares of the whole one."
    return Table(f"{title}, {len(trials)} cases each", rows, note)

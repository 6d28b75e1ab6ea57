"""Two recordings of an exercise, repetition by repetition."""

from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from sinewy.core.summary import Table, provenance
from sinewy.core.types import Array, Summary
from sinewy.kinematics.geometry import finite_mean
from sinewy.kinematics.repetitions import Repetition, find_repetitions
from sinewy.muscles.effort import (
    GROUPS,
    WORKING,
    Muscles,
    busiest_groups,
    during,
    efforts,
    label,
    peaks,
    repetition_table,
    rounded,
)
from sinewy.muscles.names import MUSCLES, PHYSICS_ONLY, columns
from sinewy.muscles.posture import on_timestamps
from sinewy.muscles.symmetry import bearing, floors, relative_difference, view_of

CYCLE = np.linspace(0, 100, 51)
"""Percent of a repetition, which turns round at 50."""
_SAME_VIEW = 25  # degrees. Cameras 35° apart disagree on a third of the muscles in one and the same movement.
_MOSTLY = 0.5


@dataclass(frozen=True, eq=False)
class Comparison:
    """Recordings A and B.

    Attributes:
        cycles: for each, (repetitions, CYCLE, MUSCLES) activation.
    """

    recordings: tuple[Muscles, Muscles]
    cycles: tuple[Array, Array]
    muscles: Table
    repetitions: Table
    summary: Summary


def _cycles(muscles: Muscles, repetitions: list[Repetition]) -> Array:
    times = np.concatenate([np.interp(CYCLE, [0, 50, 100], repetition) for repetition in repetitions])
    return on_timestamps(muscles.time, muscles.values, times).reshape(len(repetitions), len(CYCLE), -1)


def _mean_peak_and_effort(muscles: Muscles, repetitions: list[Repetition]) -> tuple[Array, Array]:
    parts = [during(muscles.time, repetition) for repetition in repetitions]
    return (
        finite_mean(np.array([peaks(muscles.values[part]) for part in parts])),
        finite_mean(np.array([efforts(muscles.time[part], muscles.values[part]) for part in parts])),
    )


def _obstacle(pair: tuple[Muscles, Muscles]) -> tuple[str, str] | None:
    """The finding for every muscle, and its reason, if a difference could be the camera's or the model's."""
    if any(one.summary["quality"]["unfamiliar_share"] > _MOSTLY for one in pair):
        return "unfamiliar movement", "A recording is mostly unlike what the model learnt from"
    first, second = (bearing(one.motion) for one in pair)
    apart = abs((first - second + 180) % 360 - 180)
    if apart > _SAME_VIEW and any(one.motion.pixels is not None for one in pair):
        return (
            "views differ",
            f"A and B show the person from directions {apart:.0f}° apart; film both from one place",
        )
    return None


def _finding(
    name: str, a_peak: float, b_peak: float, known: list[dict[str, float]], withheld: str | None
) -> str:
    difference = relative_difference(np.array(b_peak), np.array(a_peak))
    if np.isnan(difference):
        return "not seen" + " in A" * bool(np.isfinite(b_peak)) + " in B" * bool(np.isfinite(a_peak))
    if max(a_peak, b_peak) < WORKING:
        return "low in both"
    if withheld:
        return withheld
    # What a camera takes from one side it gives to the other, so each take is off by half the floor.
    halves = [own.get(name[:-2], float(np.median(list(own.values())))) / 2 for own in known]
    if abs(difference) <= np.hypot(halves[0], halves[1]):
        return "no clear change"
    return "higher in B" if difference > 0 else "lower in B"


def _muscle_rows(
    pair: tuple[Muscles, Muscles], spans: list[list[Repetition]], groups: list[str], withheld: str | None
) -> list[Summary]:
    (a_peak, a_effort), (b_peak, b_effort) = map(_mean_peak_and_effort, pair, spans)
    known = [floors(view_of(one.motion)) for one in pair]
    return [
        {
            "muscle": MUSCLES[column],
            "peak A": rounded(a_peak[column]),
            "peak B": rounded(b_peak[column]),
            "effort A (s)": rounded(a_effort[column]),
            "effort B (s)": rounded(b_effort[column]),
            "finding": _finding(MUSCLES[column], a_peak[column], b_peak[column], known, withheld),
        }
        for group in groups
        for column in columns(group)
    ]


def _by_repetition(pair: tuple[Muscles, Muscles], groups: list[str]) -> Table:
    first, second = (repetition_table(one, groups) for one in pair)
    rows: list[Summary] = []
    for both in zip_longest(first.rows, second.rows):
        rows += [
            {"repetition": row["repetition"], "recording": letter} | row
            for letter, row in zip("AB", both, strict=True)
            if row
        ]
    return Table("Repetition by repetition", rows, first.note)


def _opens_first(muscles: Muscles) -> bool:
    """Whether the leading angle rises in the first half of a repetition."""
    start, peak, _ = np.interp(muscles.repetitions[0], muscles.time, muscles.angles[muscles.leading])
    return bool(peak > start)


def _from_first_turn(muscles: Muscles) -> Muscles:
    """With repetitions counted from their other end."""
    later = muscles.time >= muscles.repetitions[0].peak
    return replace(
        muscles, repetitions=find_repetitions(muscles.time[later], muscles.angles[muscles.leading][later])
    )


def compare(first: Muscles, second: Muscles) -> Comparison:
    notes = [
        f"{letter}: {note}" for letter, one in (("A", first), ("B", second)) for note in one.summary["notes"]
    ]
    if first.leading[:-2] != second.leading[:-2]:
        if same_joint := find_repetitions(second.time, second.angles[first.leading]):
            second = replace(second, leading=first.leading, repetitions=same_joint)
        elif first.repetitions and second.repetitions:
            notes.append("A and B repeat at different joints, so they may not be the same exercise.")
    if first.repetitions and second.repetitions and _opens_first(first) != _opens_first(second):
        # One began halfway through, as at the bottom of a squat.
        first, second = (one if _opens_first(one) else _from_first_turn(one) for one in (first, second))
    pair = first, second
    spans = [one.whole_repetitions or one.repetitions for one in pair]
    if not all(spans):
        notes.append("Repetitions were not found in both, so each recording is compared whole.")
        spans = [[Repetition(one.time[0], one.time[[0, -1]].mean(), one.time[-1])] for one in pair]
    groups = busiest_groups(np.concatenate([first.values, second.values]), len(GROUPS))
    withheld, reason = _obstacle(pair) or (None, None)
    notes += [f"{reason}. No change is called."] * bool(reason)
    rows = _muscle_rows(pair, spans, groups, withheld)
    summary = {
        "repetitions": {"A": len(first.repetitions), "B": len(second.repetitions)},
        "muscles": [row | {"physics only": row["muscle"] in PHYSICS_ONLY} for row in rows],
        "physics_only": list(PHYSICS_ONLY),
        "quality": {"A": first.summary["quality"], "B": second.summary["quality"]},
        "provenance": provenance(A=first.summary["provenance"], B=second.summary["provenance"]),
        "notes": notes,
    }
    note = "Means over whole repetitions. A change in the peak is called only above what one view invents."
    return Comparison(
        pair,
        (_cycles(first, spans[0]), _cycles(second, spans[1])),
        Table("Muscle by muscle", [row | {"muscle": label(row["muscle"])} for row in rows], note),
        _by_repetition(pair, groups[:3]),
        summary,
    )

"""Two recordings of an exercise, repetition by repetition."""

from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from sinewy.core.summary import Table, provenance
from sinewy.core.types import Array, Summary
from sinewy.kinematics.repetitions import Repetition, find_repetitions
from sinewy.muscles.effort import (
    GROUPS,
    WORKING,
    Muscles,
    busiest_groups,
    during,
    efforts,
    label,
    means,
    peaks,
    repetition_table,
    rounded,
)
from sinewy.muscles.names import MUSCLES, PHYSICS_ONLY, columns
from sinewy.muscles.posture import on_timestamps
from sinewy.muscles.symmetry import floors, relative_difference, view_of

CYCLE = np.linspace(0, 100, 51)
"""Percent of a repetition, which turns round at 50."""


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


def _each(muscles: Muscles, repetitions: list[Repetition]) -> tuple[Array, Array]:
    """Peak and effort, each (repetitions, MUSCLES)."""
    parts = [during(muscles.time, repetition) for repetition in repetitions]
    return (
        np.array([peaks(muscles.values[part]) for part in parts]),
        np.array([efforts(muscles.time[part], muscles.values[part]) for part in parts]),
    )


def compare(first: Muscles, second: Muscles) -> Comparison:
    notes = [
        f"{letter}: {note}"
        for letter, one in zip("AB", (first, second), strict=True)
        for note in one.summary["notes"]
    ]
    if first.leading[:-2] != second.leading[:-2]:
        if same_joint := find_repetitions(second.time, second.angles[first.leading]):
            second = replace(second, leading=first.leading, repetitions=same_joint)
        elif first.repetitions and second.repetitions:
            notes.append("A and B repeat at different joints, so they may not be the same exercise.")
    pair = first, second
    spans = [one.repetitions for one in pair]
    if not all(spans):
        notes.append("Repetitions were not found in both, so each recording is compared whole.")
        spans = [[Repetition(one.time[0], one.time[[0, -1]].mean(), one.time[-1])] for one in pair]
    (a_peaks, a_efforts), (b_peaks, b_efforts) = map(_each, pair, spans)
    a_peak, b_peak, a_effort, b_effort = map(means, (a_peaks, b_peaks, a_efforts, b_efforts))
    groups = busiest_groups(np.concatenate([first.values, second.values]), len(GROUPS))

    rows: list[Summary] = []
    for group in groups:
        # What one camera invents between two sides, it can invent between two takes.
        known = [floors(view_of(one.motion)) for one in pair]
        floor = max(own.get(group, float(np.median(list(own.values())))) for own in known)
        for column in columns(group):
            difference = relative_difference(b_peak[column], a_peak[column])
            if np.isnan(difference):
                finding = "not in view in both"
            elif max(a_peak[column], b_peak[column]) < WORKING:
                finding = "at rest"
            else:
                finding = (
                    "no clear change"
                    if abs(difference) <= floor
                    else "higher in B"
                    if difference > 0
                    else "lower in B"
                )
            rows.append(
                {
                    "muscle": MUSCLES[column],
                    "peak A": rounded(a_peak[column]),
                    "peak B": rounded(b_peak[column]),
                    "effort A (s)": rounded(a_effort[column]),
                    "effort B (s)": rounded(b_effort[column]),
                    "finding": finding,
                }
            )

    tables = [repetition_table(one, groups[:1]) for one in pair]
    by_repetition = [
        {"repetition": number}
        | {
            f"{name} {letter}": row.get(name)
            for name in list(a or b)[2:]
            for letter, row in (("A", a), ("B", b))
        }
        for number, (a, b) in enumerate(zip_longest(tables[0].rows, tables[1].rows, fillvalue={}), start=1)
    ]
    summary = {
        "repetitions": {"A": len(first.repetitions), "B": len(second.repetitions)},
        "muscles": [row | {"physics only": row["muscle"] in PHYSICS_ONLY} for row in rows],
        "physics_only": list(PHYSICS_ONLY),
        "quality": {"A": first.summary["quality"], "B": second.summary["quality"]},
        "provenance": provenance(A=first.summary["provenance"], B=second.summary["provenance"]),
        "notes": notes,
    }
    note = "Means over repetitions. A change in the peak is called only above what one camera invents."
    return Comparison(
        pair,
        (_cycles(first, spans[0]), _cycles(second, spans[1])),
        Table("Muscle by muscle", [row | {"muscle": label(row["muscle"])} for row in rows], note),
        Table("Repetition by repetition", by_repetition, tables[0].note),
        summary,
    )

"""The jobs behind Muscles and Compare."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from sinewy.app.recordings import AS_RECORDED, PageReading, skeletons
from sinewy.app.wire import curve, facts, thinned
from sinewy.app.workspace import Workspace
from sinewy.core import progress
from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.summary import Table
from sinewy.core.types import Array, Summary
from sinewy.muscles.effort import (
    GROUPS,
    Muscles,
    busiest_groups,
    label,
    muscle_table,
    repetition_table,
)
from sinewy.muscles.names import MUSCLES, columns
from sinewy.muscles.symmetry import symmetry_table
from sinewy.render.body.panel import scale_top
from sinewy.render.movie import Panel
from sinewy.render.muscle_movie import body_panel
from sinewy.workflows.compare import compare_recordings
from sinewy.workflows.edit import edit_motion
from sinewy.workflows.muscles import estimate_muscles

_BODY_SIZE = (760, 640)
_QUICK_FRAMES = 900


@dataclass(frozen=True)
class Person:
    """Who moved and what they carried. The profile is the id of an upload."""

    mass: float | None = None
    load: float = 0.0
    load_at: str = "hands"
    profile: str | None = None

    def options(self, space: Workspace) -> dict[str, Any]:
        return vars(self) | {"profile": space.file(self.profile) if self.profile else None}


USUAL = Person()


@dataclass(frozen=True)
class Study:
    """What the page goes on asking about one recording: pictures of its bodies, and edits."""

    source: Path
    muscles: Muscles
    person: Person
    top: float
    bodies: dict[str, Panel]


def groups(order: list[str]) -> list[Summary]:
    return [{"label": label(group), "muscles": [MUSCLES[at] for at in columns(group)]} for group in order]


def curves(signal: Signal, names: tuple[str, ...] = MUSCLES) -> Summary:
    return {"time": thinned(signal.time), "values": {name: curve(signal[name]) for name in names}}


def body_pictures(motion: Motion, activation: Signal, top: float) -> Panel:
    draw = body_panel(motion, activation, _BODY_SIZE, top=top)
    draw(motion.time[0])  # compiles the renderer while the page still shows progress
    return draw


def _shown(space: Workspace, source: Path, muscles: Muscles, person: Person, top: float) -> Summary:
    study = Study(source, muscles, person, top, {"recorded": body_pictures(muscles.motion, muscles, top)})
    return {
        "study": space.hold(study),
        "skeletons": skeletons(source, muscles.motion, muscles.motion),
        "curves": curves(muscles),
        "repetitions": muscles.repetitions,
    }


def _order(values: Array) -> list[Summary]:
    return groups(list(dict.fromkeys([*busiest_groups(values, len(GROUPS)), *GROUPS])))


def analyse(
    space: Workspace, *, file: str, reading: PageReading = AS_RECORDED, person: Person = USUAL
) -> Summary:
    source = space.file(file)
    muscles = estimate_muscles(source, reading=reading, **person.options(space))
    summary = muscles.summary
    return _shown(space, source, muscles, person, scale_top(muscles.values)) | {
        "groups": _order(muscles.values),
        "facts": facts(
            length=f"{muscles.duration:.1f} s",
            repetitions=summary["repetitions"],
            hardest_working=[label(group) for group in summary["hardest_working"]],
            frames_tracked=f"{summary['quality']['tracked_share']:.0%}",
        ),
        "notes": summary["notes"],
        "tables": {
            "repetitions": repetition_table(muscles),
            "symmetry": symmetry_table(muscles),
            "muscles": muscle_table(muscles),
        },
    }


def edit(space: Workspace, *, study: str, scale: dict[str, float], around: float | None = None) -> Summary:
    """The recommended motion. With `around`, only the stretch near that time, so that it is quick."""
    held = space.held(study, Study)
    motion = whole = held.muscles.motion
    if around is not None and len(whole) > 2 * _QUICK_FRAMES:
        first = np.clip(
            np.searchsorted(whole.time, around) - _QUICK_FRAMES // 2, 0, len(whole) - _QUICK_FRAMES
        )
        near = whole.frames(slice(first, first + _QUICK_FRAMES))
        motion = near if near.seen.all(axis=1).mean() > 0.5 and near.duration > 1 else whole
    edited = edit_motion(motion, scale=scale, **held.person.options(space))
    body = body_pictures(edited, edited.reached, held.top)
    progress.report("Editing", 1)  # an edit that a later one has cancelled stops here
    held.bodies["recommended"] = body
    rows = [row | {"muscle": label(row["muscle"])} for row in edited.summary["mean_activation"]]
    return {
        "whole": motion is whole,
        "skeletons": skeletons(held.source, motion, edited),
        "curves": curves(edited.reached),
        "table": Table("Recommended motion", rows, "Mean activation of the muscles that you changed."),
        "notes": [note for note in edited.summary["notes"] if note not in edited.before.summary["notes"]],
    }


def export(
    space: Workspace,
    *,
    file: str,
    extension: Literal[".csv", ".sto", ".png", ".mp4", ".html"],
    reading: PageReading = AS_RECORDED,
    person: Person = USUAL,
) -> Summary:
    source, options = space.file(file), person.options(space)
    return space.export(
        f"{source.stem}-muscles{extension}",
        lambda path: estimate_muscles(source, path, reading=reading, **options),
    )


def export_edit(
    space: Workspace,
    *,
    file: str,
    extension: Literal[".trc", ".bvh", ".mp4"],
    scale: dict[str, float],
    reading: PageReading = AS_RECORDED,
    person: Person = USUAL,
) -> Summary:
    source, options = space.file(file), person.options(space)
    return space.export(
        f"{source.stem}-recommended{extension}",
        lambda path: edit_motion(source, path, reading=reading, scale=scale, **options),
    )


def compare(
    space: Workspace,
    *,
    files: tuple[str, str],
    extension: Literal[".html", ".png", ".csv"] | None = None,
    reading: PageReading = AS_RECORDED,
    person: Person = USUAL,
    load_b: float | None = None,
) -> Summary:
    """Both recordings for the screen or, with `extension`, a file."""
    first, second = sources = [space.file(file) for file in files]
    options = {"reading": reading, "load_b": load_b, **person.options(space)}
    if extension:
        name = f"{first.stem}-against-{second.stem}{extension}"
        return space.export(name, lambda path: compare_recordings(first, second, path, **options))
    comparison = compare_recordings(first, second, **options)
    both = np.concatenate([muscles.values for muscles in comparison.recordings])
    return {
        "recordings": [
            _shown(space, source, muscles, person, scale_top(both))
            for source, muscles in zip(sources, comparison.recordings, strict=True)
        ],
        "groups": _order(both),
        "facts": facts(
            **{f"repetitions_in_{key}": count for key, count in comparison.summary["repetitions"].items()}
        ),
        "notes": comparison.summary["notes"],
        "tables": {"muscles": comparison.muscles, "repetitions": comparison.repetitions},
    }

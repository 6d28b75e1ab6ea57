"""The HTML reports on muscles."""

from pathlib import Path

import numpy as np

from sinewy.muscles.comparison import Comparison
from sinewy.muscles.effort import (
    DISCLAIMER,
    PHYSICS_NOTE,
    Muscles,
    label,
    muscle_table,
    repetition_table,
)
from sinewy.muscles.symmetry import symmetry_table
from sinewy.render import page
from sinewy.render.body.panel import MuscleBody, body_poses, scale_top
from sinewy.render.muscle_plots import plot_comparison, plot_muscles
from sinewy.render.style import new_figure


def _hardest_moments(recordings: dict[str, Muscles]) -> str:
    """The figure where each recording's muscles work most, on one colour scale."""
    top = max(scale_top(muscles.values) for muscles in recordings.values())
    pictures = []
    for name, muscles in recordings.items():
        frame = int(np.nansum(muscles.values**2, axis=1).argmax())
        moment = muscles.motion.frames(slice(frame, frame + 1))
        poses = body_poses(moment.time, moment.positions)
        title = f"{name}Hardest moment, at {moment.time[0]:.1f} s"
        body = MuscleBody(700, 600, top=top, reach=poses.reach, title=title)
        pictures.append(body.draw(poses, 0, muscles.values[frame]))
    picture = np.hstack(pictures)
    figure = new_figure(picture.shape[1] / 110, picture.shape[0] / 110)
    figure.figimage(picture)
    return page.picture(
        figure, "A figure from the front and the back, with its muscles coloured by activation"
    )


def _overview(muscles: Muscles) -> str:
    how, count = muscles.summary["provenance"], len(muscles.repetitions)
    load = f" with a load of {how['load_kg']:g} kg" if how["load_kg"] else ""
    return (
        f"{muscles.duration:.1f} s and {count or 'no'} repetition{'s' * (count != 1)}, "
        f"for a body of {how['mass_kg']:g} kg{load}. "
        f"Hardest working: {', '.join(map(label, muscles.summary['hardest_working'])) or 'none'}."
    )


def _small_print(muscles: Muscles, name: str = "") -> str:
    quality, how = muscles.summary["quality"], muscles.summary["provenance"]
    calibrated = ", calibrated to this person" * ("calibrated" in how)
    return page.note(
        f"{name}The person was seen in {quality['tracked_share']:.0%} of the frames, and "
        f"{quality['unfamiliar_share']:.0%} of the movement is unlike what the model learnt from. "
        f"Estimated by sinewy {how['version']}{calibrated}."
    )


def write_report(path: Path, muscles: Muscles, name: str) -> None:
    page.write_page(
        path,
        f"Muscles in {name}",
        page.paragraph(_overview(muscles)),
        page.note(f"Activation is relative, from 0 to 1. {DISCLAIMER}"),
        *map(page.note, muscles.summary["notes"]),
        _hardest_moments({"": muscles}),
        page.table(repetition_table(muscles)) if muscles.repetitions else "",
        page.table(symmetry_table(muscles)),
        page.heading("Over time"),
        page.picture(plot_muscles(muscles), "The activation of each muscle over time"),
        page.table(muscle_table(muscles)),
        page.note(PHYSICS_NOTE),
        _small_print(muscles),
    )


def write_comparison(path: Path, comparison: Comparison, names: list[str]) -> None:
    lettered = dict(zip(("A: ", "B: "), comparison.recordings, strict=True))
    page.write_page(
        path,
        " against ".join(names),
        *(
            page.paragraph(f"{key}{name}. {_overview(one)}")
            for (key, one), name in zip(lettered.items(), names, strict=True)
        ),
        page.note(f"Activation is relative, from 0 to 1. {DISCLAIMER}"),
        *map(page.note, comparison.summary["notes"]),
        _hardest_moments(lettered),
        page.picture(plot_comparison(comparison), "Both recordings' activation through a repetition"),
        page.table(comparison.repetitions) if comparison.repetitions.rows else "",
        page.table(comparison.muscles),
        page.note(PHYSICS_NOTE),
        *(_small_print(one, key) for key, one in lettered.items()),
    )

"""The motion that would work the muscles differently."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.core.skeleton import spoken
from sinewy.core.summary import extend, provenance
from sinewy.core.types import PathLike, Paths, Summary
from sinewy.io.formats import MOTION_WRITERS
from sinewy.kinematics.geometry import finite_mean, length
from sinewy.muscles import decoder, editing, sensitivity
from sinewy.muscles.effort import WORKING, rounded
from sinewy.muscles.emg_channels import group_of, muscle_of
from sinewy.muscles.names import MUSCLES, PHYSICS_ONLY, columns
from sinewy.muscles.reprojection import reproject
from sinewy.muscles.side_effects import side_effects
from sinewy.render.muscle_plots import plot_edit, save_plot
from sinewy.workflows.load import Source, load_motion, video_of
from sinewy.workflows.muscles import check_slow, estimator, name_of
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs

LARGEST_FACTOR = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Edit(Motion):
    """The recommended motion.

    Attributes:
        before, wanted, reached: the activation as recorded, as edited, and in the recommended motion.
    """

    original: Motion
    before: Signal
    wanted: Signal
    reached: Signal


def edit_motion(
    source: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    scale: Mapping[str, float] | None = None,
    stitch: Mapping[str, Source] | None = None,
    mass: float | None = None,
    load: float = 0.0,
    load_at: str = "hands",
    profile: PathLike | None = None,
    slow: float = 1.0,
) -> Edit:
    """Change a motion so that some muscles work more, less, or as in another recording.

    Bones keep their length, planted feet stay put, and a factor of 1 returns the motion exactly.

    Args:
        outputs: a motion file, `.png` (the edited curves) or `.mp4` (four panels).
        scale: factors for what lies above a muscle's minimum, as in `{"quadriceps": 2, "biceps_l": 0.5}`.
        stitch: recordings from which to take muscles, as in `{"biceps,latissimus": "punch.mp4"}`.
            The other options are those of `estimate_muscles`.
    """
    scale, stitch = scale or {}, stitch or {}
    planned = plan_outputs(outputs, (*MOTION_WRITERS, ".png", ".mp4"), [source, profile, *stitch.values()])
    chosen = {names: _columns(names) for names in (*stitch, *scale)}
    if not chosen:
        raise SinewyError("say what to change, as in --scale quadriceps=2 or --stitch biceps=OTHER")
    for factor in scale.values():
        if not 0 <= factor <= LARGEST_FACTOR:
            raise SinewyError(f"a factor is from 0 to {LARGEST_FACTOR}, not {factor:g}")
    check_slow(slow)
    encode = estimator(mass, load, load_at, profile)
    motion = load_motion(source, reading=reading, need_3d=True)
    if motion.duration < 1:
        raise SinewyError(f"editing needs a second of movement or more, and this is {motion.duration:.2f} s")

    before = encode(motion).values
    wanted = before.values.copy()
    for names, other in stitch.items():
        # Who is followed, and how they were filmed, is said of the first recording alone.
        as_saved = Reading(rate=reading.rate, skeleton=reading.skeleton)
        theirs = encode(load_motion(other, reading=as_saved, need_3d=True)).values
        for column in _in_view(chosen[names], theirs, other):
            wanted[:, column] = editing.stitched(motion.time, theirs.time, theirs.values[:, column])
    for names, factor in scale.items():
        for column in chosen[names]:
            wanted[:, column] = editing.scaled(wanted[:, column], factor)
    edited = sorted({column for own in chosen.values() for column in _in_view(own, before, source)})
    wanted = np.where(np.isnan(wanted + before.values), before.values, wanted)

    moved, reached = editing.recommend(
        motion, before.values, wanted, lambda trial: encode(trial).values.values
    )
    curves = [replace(before, values=values) for values in (before.values, wanted, reached)]
    how = provenance(
        editor=[decoder.WEIGHTS, sensitivity.WEIGHTS],
        scale=dict(scale),
        stitch={k: name_of(v) for k, v in stitch.items()},
    )
    summary = _outcome(edited, *curves) | {
        "largest_move_m": rounded(np.nanmax(length(moved.positions - motion.positions)), 3),
        "physics_only": list(PHYSICS_ONLY),
    }
    summary = extend(summary, notes=side_effects(edited, motion, moved, before.values, reached))
    inherited = {key: before.summary[key] for key in ("quality", "provenance", "notes")}
    edit = Edit(
        motion.time,
        moved.positions,
        confidence=motion.confidence,
        pixels=reproject(motion, moved.positions),
        summary=extend(extend(summary, **inherited), provenance=how),
        original=motion,
        before=curves[0],
        wanted=curves[1],
        reached=curves[2],
    )

    def write_movie(path: Path) -> None:
        from sinewy.render.muscle_movie import write_edit_movie

        write_edit_movie(path, motion, edit, before, edit.reached, video_of(source), slow=slow)

    remarks = write_outputs(
        planned,
        bind(MOTION_WRITERS, edit)
        | {
            ".png": lambda path: save_plot(
                plot_edit(before, edit.wanted, edit.reached, [MUSCLES[column] for column in edited]), path
            ),
            ".mp4": write_movie,
        },
    )
    return edit.noting(**remarks)


def _columns(names: str) -> list[int]:
    """The places in MUSCLES of groups or single muscles, separated by commas."""
    found = []
    for name in names.split(","):
        meant = muscle_of(name) or group_of(name)
        if meant is None:
            raise SinewyError(
                f"there is no muscle {name.strip()!r}; name a group such as quadriceps, "
                f"or one of {', '.join(MUSCLES)}"
            )
        found += columns(meant)
    return list(dict.fromkeys(found))


def _in_view(own: list[int], activation: Signal, source: Source) -> list[int]:
    seen = [column for column in own if np.isfinite(activation.values[:, column]).any()]
    if not seen:
        raise SinewyError(f"{name_of(source)} does not show the joints that {MUSCLES[own[0]]} moves")
    return seen


def _outcome(edited: list[int], before: Signal, wanted: Signal, reached: Signal) -> Summary:
    """Mean activation of the edited muscles, and a note on each that fell well short."""
    rows, notes = [], []
    for column in edited:
        was, asked, got = (finite_mean(signal.values[:, [column]])[0] for signal in (before, wanted, reached))
        rows.append(
            {
                "muscle": MUSCLES[column],
                "recorded": rounded(was, 3),
                "asked for": rounded(asked, 3),
                "recommended": rounded(got, 3),
            }
        )
        name = spoken(MUSCLES[column])
        if max(np.nanmax(signal.values[:, column]) for signal in (before, wanted)) < WORKING:
            notes.append(f"The {name} barely worked in this movement, so there is little to change.")
        elif abs(asked - was) > 0.1 * was and (got - was) / (asked - was) < 0.5:
            notes.append(f"A change of posture takes the {name} less than half of the way; try another load.")
    return {"mean_activation": rows, "notes": notes}

"""Joint angles and repetitions."""

from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.core.types import Paths
from sinewy.io.formats import SIGNAL_WRITERS
from sinewy.kinematics import angles as kinematic
from sinewy.kinematics.filters import clean
from sinewy.kinematics.repetitions import exercise_repetitions, leading_angle
from sinewy.workflows.load import Source, load_motion, video_of
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs

_FILMED = ("knee_flexion", "hip_flexion", "elbow_flexion", "shoulder_flexion", "trunk_flexion")


def joint_angles(source: Source, outputs: Paths = (), *, reading: Reading = AS_RECORDED) -> Signal:
    """Knee, elbow, ankle, hip, shoulder and trunk angles of a video or a motion file.

    Args:
        outputs: `.csv`, `.sto` or `.mot` tables, a `.png` plot, or an `.mp4` with live curves.

    Returns:
        (frames, angles) in degrees, 0 when standing straight; NaN where a joint was not seen.
        The summary counts repetitions and gives each angle's range.
    """
    planned = plan_outputs(outputs, [*SIGNAL_WRITERS, ".png", ".mp4"], [source])
    motion = load_motion(source, reading=reading, need_3d=True)
    angles = kinematic.joint_angles(motion if video_of(source) else clean(motion))
    known = [name for name in angles.names if np.isfinite(angles[name]).any()]
    if not known:
        raise SinewyError(
            "no joint angle can be measured: it takes a whole arm or leg, or hips and shoulders"
        )
    empty = [name for name in angles.names if name not in known]
    angles = angles.noting(
        repetitions=len(exercise_repetitions(angles)),
        counted_on=leading_angle(angles),
        ranges=[
            {
                "angle": name,
                "lowest_deg": round(np.nanmin(angles[name])),
                "highest_deg": round(np.nanmax(angles[name])),
            }
            for name in known
        ],
        notes=[f"Empty, because their joints are never seen: {', '.join(empty)}."] if empty else [],
    )

    def plot(path: Path) -> None:
        from sinewy.render.curves import paired_rows, plot_curves
        from sinewy.render.style import new_figure

        rows = paired_rows(known)
        figure = new_figure(10, 0.6 + 1.2 * len(rows))
        plot_curves(figure, angles, rows, "degrees")
        figure.savefig(path)

    def movie(path: Path) -> None:
        from sinewy.render.curves import LiveCurves, paired_rows
        from sinewy.render.movie import HEIGHT, write_movie

        rows = paired_rows([name for joint in _FILMED for name in angles.names if name.startswith(joint)])
        write_movie(path, motion, video_of(source), LiveCurves(angles, rows, (640, HEIGHT), "degrees"))

    write_outputs(planned, {**bind(SIGNAL_WRITERS, angles), ".png": plot, ".mp4": movie})
    return angles

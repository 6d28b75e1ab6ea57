"""The demo's sleeve, simulated from a dancer's elbow."""

from pathlib import Path

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.summary import extend
from sinewy.core.types import Summary
from sinewy.io.formats import SIGNAL_WRITERS
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.filters import resample, smooth
from sinewy.sensors.simulated import simulate_sleeve
from sinewy.sensors.window import RATE
from sinewy.workflows.outputs import bind, write_outputs
from sinewy.workflows.sleeve import fit_sleeve, run_sleeve

_TURN, _DRIFT = 25.0, 20.0


def demo_sleeve(motion: Motion, folder: Path) -> Summary:
    """Fit to the motion's first half; follow the second with the sleeve turned and its baseline shifted."""
    angles = joint_angles(motion)
    elbows = angles.select("elbow_flexion_l", "elbow_flexion_r").values
    elbow = elbows[:, np.ma.masked_invalid(elbows).std(axis=0).argmax()]
    time, flexion = resample(angles.time, smooth(angles.time, elbow, 4.0), RATE)
    half, logs = len(time) // 2, []
    for day, (rows, turn, drift) in enumerate(
        [(slice(half), 0.0, 0.0), (slice(half, None), _TURN, _DRIFT)], 1
    ):
        log = simulate_sleeve(time[rows], flexion[rows], turn=turn, drift=drift, seed=day)
        logs.append(folder / f"simulated_sleeve_day{day}.csv")
        labelled = Signal(log.time, np.column_stack([log.values, flexion[rows]]), (*log.names, "angle"))
        write_outputs(logs[-1:], bind(SIGNAL_WRITERS, labelled))
    model, results = (
        folder / "simulated.sleeve",
        [folder / f"simulated_sleeve{end}" for end in ("_angle.csv", ".png", ".html")],
    )
    summary = run_sleeve(fit_sleeve(logs[0], model), logs[1], results).summary
    return extend(
        {"simulated": True, **summary, "files": [path.name for path in (*logs, model, *results)]},
        notes=["The sleeve is simulated from the dancer's elbow; no sensor was worn."],
    )

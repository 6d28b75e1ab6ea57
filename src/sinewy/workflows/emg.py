"""Work with measured EMG."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.profile import Profile
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.core.summary import provenance
from sinewy.core.types import Array, Paths
from sinewy.io.formats import MOTION_WRITERS, SIGNAL_WRITERS
from sinewy.io.profile import write_profile
from sinewy.kinematics.filters import interpolate, resample
from sinewy.kinematics.geometry import finite_mean, length
from sinewy.muscles import decoder
from sinewy.muscles.burden import Burden
from sinewy.muscles.calibrate import calibrate
from sinewy.muscles.effort import rounded
from sinewy.muscles.emg_channels import by_muscle
from sinewy.muscles.emg_options import AS_SAVED, AUTOMATIC, Alignment, EmgReading
from sinewy.muscles.names import MEASURED
from sinewy.muscles.reprojection import in_picture, placed_like, reproject
from sinewy.render.emg_plots import plot_envelopes
from sinewy.workflows.emg_alignment import Emg, Recording, load_envelopes, on_recordings_clock
from sinewy.workflows.load import Source, video_of
from sinewy.workflows.muscles import check_slow
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs

_OWN_RATE = 30.0  # Hz of a reconstruction that has no recording to follow


def _at(envelopes: Signal, frames: Array) -> Signal:
    time, values = (
        resample(envelopes.time, envelopes.values, 200)
        if envelopes.rate > 200
        else (envelopes.time, envelopes.values)
    )
    return replace(envelopes, time=frames, values=interpolate(time, values, frames))


def align_emg(
    emg: Emg,
    recording: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    emg_reading: EmgReading = AS_SAVED,
    alignment: Alignment = AUTOMATIC,
) -> Signal:
    """The EMG's envelopes at each frame of a video or motion; NaN where the EMG was not running.

    Start times align the two where both are known, and cross-correlation with the movement otherwise.

    Args:
        outputs: `.csv`, `.sto`, `.mot` or `.png`.
    """
    planned = plan_outputs(outputs, (*SIGNAL_WRITERS, ".png"), [emg, recording])
    measured = load_envelopes(emg, emg_reading)
    recorded = Recording(recording, reading)
    aligned = _at(on_recordings_clock(measured, emg, recorded, alignment), recorded.frames)
    write_outputs(
        planned,
        bind(SIGNAL_WRITERS, aligned) | {".png": lambda path: plot_envelopes(aligned).savefig(path)},
    )
    return aligned


def calibrate_emg(
    emg: Emg,
    recording: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    emg_reading: EmgReading = AS_SAVED,
    alignment: Alignment = AUTOMATIC,
    mass: float | None = None,
    load: float = 0.0,
    load_at: str = "hands",
) -> Profile:
    """A person's profile, from about a minute of their EMG and the movement recorded with it.

    Args:
        outputs: `.profile`, for the `profile` of `estimate_muscles`.
    """
    planned = plan_outputs(outputs, (".profile",), [emg, recording])
    Burden.of(mass, load, load_at)
    measured = by_muscle(load_envelopes(emg, emg_reading))
    recorded = Recording(recording, reading)
    motion, aligned = recorded.motion, on_recordings_clock(measured, emg, recorded, alignment)
    profile = calibrate(motion, aligned, mass=mass, load=load, load_at=load_at).noting(**aligned.summary)
    write_outputs(planned, {".profile": lambda path: write_profile(path, profile)})
    return profile


def reconstruct_motion(
    emg: Emg,
    outputs: Paths = (),
    *,
    recording: Source | None = None,
    reading: Reading = AS_RECORDED,
    emg_reading: EmgReading = AS_SAVED,
    alignment: Alignment = AUTOMATIC,
    flat: bool = False,
    slow: float = 1.0,
) -> Motion:
    """The motion that EMG of quadriceps, hamstrings, latissimus and biceps suggests.

    Args:
        outputs: a motion file or `.mp4`.
        recording: the true movement. The reconstruction then takes its size, heading and place,
            the error is measured, and the video shows one skeleton over the other.
        flat: use the 2D decoder, which gives pixels: in the recording's picture, or else in a
            1080×1920 frame.
    """
    planned = plan_outputs(outputs, (*MOTION_WRITERS, ".mp4"), [emg, recording])
    check_slow(slow)
    measured, true = by_muscle(load_envelopes(emg, emg_reading)), None
    if recording is None:
        measured = _at(measured, np.arange(measured.time[0], measured.time[-1] + 1e-9, 1 / _OWN_RATE))
    else:
        recorded = Recording(recording, reading)
        true = recorded.motion
        measured = _at(on_recordings_clock(measured, emg, recorded, alignment), true.time)

    decoded = decoder.decode(measured)
    used = [name for name in measured.names if name in MEASURED]
    motion = in_picture(decoded, true) if flat else replace(decoded, pixels=None)
    if true is not None and not flat:
        positions = placed_like(true, decoded.positions)
        apart = positions - true.positions
        error = 1000 * finite_mean(length(apart - apart[:, :1]).reshape(-1, 1))[0]
        motion = Motion(
            true.time,
            positions,
            pixels=reproject(true, positions),
            summary={"mean_joint_error_mm": rounded(error, 0)},
        )
    note = (
        "Eight muscles say little about a pose: this is a typical movement for such EMG, not a measurement."
    )
    motion = motion.noting(muscles=used, **measured.summary).noting(
        provenance=provenance(model=decoder.WEIGHTS), notes=[note]
    )

    def write_movie(path: Path) -> None:
        from sinewy.render.muscle_movie import write_reconstruction_movie

        write_reconstruction_movie(
            path,
            motion,
            true,
            measured.select(*used),
            None if recording is None else video_of(recording),
            slow=slow,
        )

    return motion.noting(**write_outputs(planned, bind(MOTION_WRITERS, motion) | {".mp4": write_movie}))

"""What is said about one wearing of a sleeve."""

import numpy as np

from sinewy.core.types import Array, Summary
from sinewy.kinematics.repetitions import find_repetitions
from sinewy.sensors.recording import Recording
from sinewy.sensors.sleeve import Sleeve
from sinewy.sensors.verdict import Verdict


def mean_error(angles: Array, labels: Array) -> float | None:
    errors = np.abs(angles - labels)
    return float(np.nanmean(errors)) if np.isfinite(errors).any() else None


def health_notes(recording: Recording, doubt: str | None, name: str) -> list[str]:
    fate = "" if recording.all_faulty else ", and is left out"
    notes = [f"{name}: {channel} is {fault}{fate}." for channel, fault in recording.faults.items()]
    notes += [
        f"{name}: spikes in {channel} were bridged ({rows} rows)."
        for channel, rows in recording.mended.items()
    ]
    return notes + ([f"{name}: {doubt}, so the angles cannot be trusted."] if doubt else [])


def wearing_summary(
    name: str,
    sleeve: Sleeve,
    recording: Recording,
    verdict: Verdict | None,
    angles: Array,
    slips: list[float],
) -> Summary:
    """`verdict` is None if no adaptation was asked for."""
    known, outside = (
        angles[np.isfinite(angles)],
        sleeve.share_outside(recording.between(max(slips, default=-np.inf), np.inf)),
    )
    doubt = recording.doubt or ("the readings lie outside the fitted range" if outside > 0.2 else None)
    if not doubt and sleeve.seems_rewired(recording):
        doubt = (
            "the readings lie far from the fitted ones, as if the sleeve were rewired and needed a new fit"
        )
    least, most = np.percentile(known, [2, 98]).tolist()
    return {
        "verdict": verdict.outcome if verdict else "not asked",
        "reason": verdict.reason if verdict else None,
        "least_deg": least,
        "most_deg": most,
        "range_of_motion_deg": most - least,
        "repetitions": len(find_repetitions(recording.time, angles)),
        "slipped_at_s": slips,
        "left_out": recording.faults,
        "quality": {
            "trusted": doubt is None,
            "snr_db": recording.snr,
            "share_with_an_angle": len(known) / len(angles),
            "share_outside_fitted_range": outside,
        },
        "notes": health_notes(recording, doubt, name),
    }


def combined(wearings: dict[str, Summary]) -> Summary:
    """One wearing's summary as it is; several as a table."""
    if len(wearings) == 1:
        return next(iter(wearings.values()))
    rows = [
        {
            "recording": name,
            **{key: value for key, value in each.items() if key not in ("reason", "quality", "notes")},
        }
        for name, each in wearings.items()
    ]
    declined = [
        f"{name}: {each['reason']}." for name, each in wearings.items() if each["verdict"] == "declined"
    ]
    return {
        "recordings": rows,
        "quality": {"trusted": all(each["quality"]["trusted"] for each in wearings.values())},
        "notes": declined + [note for each in wearings.values() for note in each["notes"]],
    }
